// Copies rows in a loop without braces whose index is read afterwards.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a, int n, int m) {
  int i = blockIdx.x, j = threadIdx.x;
  if (i < n && j < m) a[i][j] += 1;
}
int main() {
  int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  int i;
  for (i = 0; i < n; i++) cudaMemcpy(t[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  printf("%d rows\n", i);
  k<<<n, m>>>(d, n, m);
}

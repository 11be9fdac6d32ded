// Copies some rows and clears the others, in the two branches of an if.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() {
  int n = 4, m = 5, k = 2;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  for (int i = 0; i < n; i++) { if (i < k) cudaMemcpy(t[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice); else cudaMemset(t[i], 0, m * sizeof(float)); }
  for (int i = 1; i < n; i++) if (i < k) cudaMemcpy(t[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  set<<<n, m>>>(d);
}

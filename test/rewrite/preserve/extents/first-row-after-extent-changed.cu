// Copies exactly one row, with a width that was halved after the allocation.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a, int n, int m) {
  int i = blockIdx.x, j = threadIdx.x;
  if (i < n && j < m) a[i][j] += 1;
}
int main(int argc, char **) {
  int n = 4, m = 10 * argc;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  m /= 2; // complex numbers from here on
  cudaMemcpy(t[0], h[0], 2 * m * sizeof(float), cudaMemcpyHostToDevice);
  k<<<1, m>>>(d, n, m); cudaDeviceSynchronize();
}

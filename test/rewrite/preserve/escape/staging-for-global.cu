// Reads the old rows of a global table while staging its new ones.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a, int n, int m) {
  int i = blockIdx.x, j = threadIdx.x;
  if (i < n && j < m) a[i][j] += 1;
}
float **d; int rows;
float peek(int i) { float *p, v; cudaMemcpy(&p, d + i, sizeof(float *), cudaMemcpyDeviceToHost); cudaMemcpy(&v, p, sizeof(float), cudaMemcpyDeviceToHost); return v; }
void next(int n, int m) {
  float **t = new float *[n];
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  for (int i = 0; i < n; i++) { float v = rows ? peek(i) + 1 : 5; cudaMemcpy(t[i], &v, sizeof(float), cudaMemcpyHostToDevice); }
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  delete[] t; rows = n;
}
int main() { next(4, 5); k<<<4, 5>>>(d, 4, 5); next(4, 5); printf("%g\n", peek(3)); }

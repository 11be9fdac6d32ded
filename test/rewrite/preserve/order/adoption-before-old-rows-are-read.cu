// Moves rows to a second block, reading each old row before its entry is re-pointed.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() { int n = 4, m = 5;
  float **a, *x, *y; cudaMallocManaged(&a, n * sizeof(float *)); cudaMallocManaged(&x, n * m * sizeof(float)); cudaMallocManaged(&y, n * m * sizeof(float));
  for (int i = 0; i < n; i++) a[i] = x + i * m;
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) { for (int j = 0; j < m; j++) y[i * m + j] = a[i][j]; a[i] = y + i * m; }
  printf("%g\n", a[3][1]);
}

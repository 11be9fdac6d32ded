// Derives the table size from two global constants.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
static const int ROWS = 4, COLS = 5;
static const int TABLE = ROWS * sizeof(float *), ROW = COLS * sizeof(float);
__global__ void k(float **a, int n, int m) { int i = threadIdx.x; if (i < n) for (int j = 0; j < m; j++) a[i][j] = i * 10 + j; }
int main() {
  int n = 4, m = 5;
  float **a;
  cudaMallocManaged(&a, TABLE);
  for (int i = 0; i < ROWS; i++) cudaMallocManaged(&a[i], ROW);
  k<<<1, 512>>>(a, n, m);
  cudaDeviceSynchronize();
  printf("%g\n", a[2][3]);
  for (int i = 0; i < n; i++) cudaFree(a[i]);
  cudaFree(a);
}

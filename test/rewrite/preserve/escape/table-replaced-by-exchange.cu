// Replaces a table with a new one through std::exchange and frees the old one.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
__global__ void k(float **a, int n, int m) { int i = threadIdx.x; if (i < n) for (int j = 0; j < m; j++) a[i][j] = i * 10 + j; }
float **make(int n, int m) {
  float **a;
  cudaMallocManaged(&a, n * sizeof(float *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
  return a;
}
int main() {
  int n = 4, m = 5;
  float **a;
  a = make(n, m);
  float **old = std::exchange(a, make(n, m));
  for (int i = 0; i < n; i++) cudaFree(old[i]);
  cudaFree(old);
  k<<<1, 512>>>(a, n, m);
  cudaDeviceSynchronize();
  printf("%g\n", a[2][3]);
}

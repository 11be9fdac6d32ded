// Checks the table allocation with a static function that counts failures.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
static int failures;
static const char *where = "table";
static void check(cudaError_t e) { if (e != cudaSuccess) { puts(where); exit(++failures); } }
__global__ void k(float **a, int n, int m) { int i = threadIdx.x; if (i < n) for (int j = 0; j < m; j++) a[i][j] = i * 10 + j; }
int main() {
  int n = 4, m = 5;
  float **a;
  check(cudaMallocManaged(&a, n * sizeof(float *)));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
  k<<<1, 512>>>(a, n, m);
  cudaDeviceSynchronize();
  printf("%g\n", a[2][3]);
  for (int i = 0; i < n; i++) cudaFree(a[i]);
  cudaFree(a);
}

// Uses a table typedef in a namespace that has its own real.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
typedef float real;
typedef real **Matrix;
__global__ void k(Matrix a, int n, int m) { int i = threadIdx.x; if (i < n) for (int j = 0; j < m; j++) a[i][j] = i * 10 + j; }
namespace ref {
typedef double real;
void run() {
  int n = 4, m = 5;
  Matrix a;
  cudaMallocManaged(&a, n * sizeof(float *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
  k<<<1, 512>>>(a, n, m);
  cudaDeviceSynchronize();
  printf("%g\n", a[2][3]);
  for (int i = 0; i < n; i++) cudaFree(a[i]);
  cudaFree(a);
}
}
int main() { ref::run(); }

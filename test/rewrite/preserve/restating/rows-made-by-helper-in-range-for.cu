// Gives two tables their rows by a helper in a range-for.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
__global__ void k(float **a, int n, int m) { int i = threadIdx.x; if (i < n) for (int j = 0; j < m; j++) a[i][j] = i * 10 + j; }
void rows(float **p, int n, int m) { for (int i = 0; i < n; i++) cudaMallocManaged(&p[i], m * sizeof(float)); }
int main() {
  int n = 4, m = 5;
  float **a;
  float **b;
  cudaMallocManaged(&a, n * sizeof(float *));
  cudaMallocManaged(&b, n * sizeof(float *));
  for (auto p : {a, b}) rows(p, n, m);
  k<<<1, 512>>>(a, n, m);
  cudaDeviceSynchronize();
  printf("%g\n", a[2][3]);
  k<<<1, 512>>>(b, n, m);
  cudaDeviceSynchronize();
  printf("%g\n", a[2][3]);
}

// A swap with a lambda's own copy leaves two variables with one array.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>
#include <cuda_runtime.h>
int **make(int n, int m) {
  int **a; cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(int));
  return a;
}
__global__ void scan(int **in, int **out) { int i = threadIdx.x; out[i][0] = 1; for (int j = 1; j < 8; j++) out[i][j] = in[i][j - 1] + 1; }
int main() {
  int **a = make(4, 8), **b = make(4, 8);
  auto flip = [a, &b]() mutable { std::swap(a, b); };
  flip();
  scan<<<1, 4>>>(a, b); cudaDeviceSynchronize();
  printf("%d\n", b[1][7]);
}

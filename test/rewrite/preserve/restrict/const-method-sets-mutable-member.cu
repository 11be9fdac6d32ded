// A const method makes two members the same array.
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
struct Buffers { int **in; mutable int **out; void inPlace() const { out = in; } };
int main() {
  Buffers b;
  b.in = make(4, 8); b.out = make(4, 8);
  b.inPlace();
  scan<<<1, 4>>>(b.in, b.out); cudaDeviceSynchronize();
  printf("%d\n", b.out[1][7]);
}

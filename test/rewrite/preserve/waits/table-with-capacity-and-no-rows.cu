// There are no rows to free, so freeing the table is the only wait.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>
#include <cuda_runtime.h>
__global__ void count(int **a, int n, int *out) { int s = 42; for (int i = 0; i < n; i++) s += a[i][0] = 1; *out = s; }
int main(int argc, char **) {
  const int capacity = 4, m = 8; int n = argc - 1;
  int *t[capacity] = {}, **d, *out;
  cudaMallocManaged(&out, sizeof(int)); *out = 0;
  for (int r = 0; r < n; r++) cudaMalloc(&t[r], m * sizeof(int));
  cudaMalloc(&d, capacity * sizeof(int *));
  cudaMemcpy(d, t, capacity * sizeof(int *), cudaMemcpyHostToDevice);
  count<<<1, 1>>>(d, n, out);
  for (int r = 0; r < n; r++) cudaFree(t[r]);
  cudaFree(d);
  printf("%d\n", *out);
}

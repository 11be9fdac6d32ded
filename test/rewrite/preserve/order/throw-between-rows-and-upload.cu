// An exception between the new rows and their upload leaves the old grid in place.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>
#include <cuda_runtime.h>
__global__ void fill(int **a, int m) { for (int j = 0; j < m; j++) a[threadIdx.x][j] = threadIdx.x * 100 + j; }
struct Grid { int **d; };
void validate(int m) { if (m > 8) throw m; }
void rebuild(Grid *g, int n, int m) {
  int *t[4];
  for (int r = 0; r < n; r++) cudaMalloc(&t[r], m * sizeof(int));
  validate(m);
  cudaMalloc(&g->d, n * sizeof(int *));
  cudaMemcpy(g->d, t, n * sizeof(int *), cudaMemcpyHostToDevice);
}
__global__ void peek(int **a, int *out) { *out = a[2][3]; }
int main() {
  Grid g; rebuild(&g, 4, 8);
  fill<<<1, 4>>>(g.d, 8);
  try { rebuild(&g, 4, 16); } catch (int) { puts("kept the old grid"); }
  int *out; cudaMallocManaged(&out, 4);
  peek<<<1, 1>>>(g.d, out); cudaDeviceSynchronize(); printf("%d\n", *out);
}

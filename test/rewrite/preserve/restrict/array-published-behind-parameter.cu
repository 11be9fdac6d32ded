// A fresh array is stored, under another name, where a parameter points.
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
struct State { int **grid; };
State state;
void publish(int **g) { state.grid = g; }
void step(State *s) {
  int **next = make(4, 8);
  publish(next);
  scan<<<1, 4>>>(s->grid, next);
  cudaDeviceSynchronize();
  printf("%d\n", next[1][7]);
}
int main() { step(&state); }

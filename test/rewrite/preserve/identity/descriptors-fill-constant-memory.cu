// 4000 small descriptors, each with a row table, fill most of constant memory.
// RUN: %preserves %s
// REPORT-NOT: pitched
// OUTPUT: 12
#include <cstdio>
#include <cstdlib>
struct Patch { int **cells; int n, m; };
__constant__ Patch patches[4000];
__global__ void k(int *out) { *out = patches[0].cells[1][2]; }
int main() {
  const int n = 4, m = 6;
  Patch p = {nullptr, n, m};
  cudaMallocManaged(&p.cells, n * sizeof(int *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&p.cells[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) p.cells[i][j] = i * 10 + j;
  cudaMemcpyToSymbol(patches, &p, sizeof p);
  int *out;
  cudaMallocManaged(&out, sizeof(int));
  k<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%d\n", *out);
}

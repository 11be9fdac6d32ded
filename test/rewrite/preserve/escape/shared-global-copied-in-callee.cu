// A helper sends a global table to a symbol before the table has its rows.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__constant__ float **c;
__global__ void k() { c[blockIdx.x][threadIdx.x] = 7; }
float **g;
void publish() { cudaMemcpyToSymbol(c, &g, sizeof(g)); }
int main() {
  int n = 4, m = 5;
  cudaMallocManaged(&g, n * sizeof(float *));
  publish();
  for (int i = 0; i < n; i++) cudaMallocManaged(&g[i], m * sizeof(float));
  k<<<4, 5>>>(); cudaDeviceSynchronize(); printf("%g\n", g[3][4]);
}

// Uploads a struct from the heap before its table has rows.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
struct G { float **v; };
__global__ void k(G *g) { g->v[blockIdx.x][threadIdx.x] = 7; }
int main() {
  int n = 4, m = 5;
  G *g = new G, *dg;
  cudaMallocManaged(&g->v, n * sizeof(float *));
  cudaMalloc(&dg, sizeof(G));
  cudaMemcpy(dg, g, sizeof(G), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMallocManaged(&g->v[i], m * sizeof(float));
  k<<<4, 5>>>(dg); cudaDeviceSynchronize(); printf("%g\n", g->v[3][4]);
}

// An object uploads itself before its table has rows.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
struct Grid {
  float **v; Grid *dev;
  void init(int n, int m) {
    cudaMallocManaged(&v, n * sizeof(float *));
    cudaMalloc(&dev, sizeof(Grid));
    cudaMemcpy(dev, this, sizeof(Grid), cudaMemcpyHostToDevice);
    for (int i = 0; i < n; i++) cudaMallocManaged(&v[i], m * sizeof(float));
  }
};
__global__ void k(Grid *g) { g->v[blockIdx.x][threadIdx.x] = 7; }
int main() { Grid g; g.init(4, 5); k<<<4, 5>>>(g.dev); cudaDeviceSynchronize(); printf("%g\n", g.v[3][4]); }

// The stride of the linking kernel has the name of another constant at the launch.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>
#include <cuda_runtime.h>
template <int W> __global__ void link(int **t, int *base) { t[threadIdx.x] = base + threadIdx.x * W; }
__global__ void fill(int **a, int m) { for (int j = 0; j < m; j++) a[threadIdx.x][j] = threadIdx.x * 100 + j; }
int main() {
  const int n = 4, W = 4;
  int *block, **d, h[32];
  cudaMalloc(&block, sizeof h); cudaMemset(block, 0, sizeof h);
  cudaMalloc(&d, n * sizeof(int *));
  link<W + 4><<<1, n>>>(d, block);
  fill<<<1, n>>>(d, W);
  cudaMemcpy(h, block, sizeof h, cudaMemcpyDeviceToHost);
  for (int v : h) printf("%d ", v); puts("");
}

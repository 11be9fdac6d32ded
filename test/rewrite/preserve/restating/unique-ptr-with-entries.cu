// Stages rows in a unique_ptr that starts with entries.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <array>
#include <vector>
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main() {
  constexpr int n = 4, m = 6;
  int *block;
  cudaMallocManaged(&block, n * m * 4);
  std::unique_ptr<int *[]> t(new int *[n]{block, block + m, block + 2 * m, block + 3 * m});
  int **d;
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, t.get(), n * sizeof(int *), cudaMemcpyHostToDevice);
  k<<<n, m>>>(d);
  cudaDeviceSynchronize();
  printf("%d\n", t[n - 1][2]);
  
}

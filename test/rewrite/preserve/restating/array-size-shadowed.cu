// Asks a std::array for its size where the name of its bound means something else.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <array>
#include <vector>
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main() {
  constexpr int n = 4, m = 6;
  std::array<int *, n> t{};
  for (auto &r : t) cudaMallocManaged(&r, m * 4);
  int **d;
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, t.data(), n * sizeof(int *), cudaMemcpyHostToDevice);
  k<<<n, m>>>(d);
  cudaDeviceSynchronize();
  printf("%d\n", t[n - 1][2]);
  for (int n = 0; n < 2; n++) printf("%zu\n", t.size());
}

// Prints how many rows could not be allocated.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  int bad = 0;
  for (int i = 0; i < n; i++) bad += cudaMallocManaged(&a[i], size_t(m) << 50) != cudaSuccess;
  if (bad) { printf("%d rows failed\n", bad); return 0; }
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

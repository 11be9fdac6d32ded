// Computes with a row number that has another type than the index.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  size_t n = argc + 3; int m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) { cudaMallocManaged(&a[n - 1 - i], m * 4); for (int j = 0; j < m; j++) a[n - 1 - i][j] = (n - 1 - i - j) / 2.0 > 100; }
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

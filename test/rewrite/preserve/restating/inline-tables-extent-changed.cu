// Changes the width between computing the size and allocating it.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  size_t data = n * m * sizeof(int), bytes = n * sizeof(int *) + data;
  const int rows = n, cols = m;
  m = 2;
  int **a;
  cudaMallocManaged(&a, bytes);
  for (int i = 0; i < rows; i++) a[i] = (int *)(a + rows) + i * cols;
  m = cols;
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

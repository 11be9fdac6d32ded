// Passes an int to a wrapper that prints it as a size_t.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
static int *make(size_t bytes) {
  int *p;
  if (cudaMallocManaged(&p, bytes) != cudaSuccess) { printf("no %zu bytes\n", bytes); exit(1); }
  return p;
}
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) a[i] = make(m * 4);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

// Gets rows from a wrapper whose last statement returns a void call.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
static void check(cudaError_t e) { if (e != cudaSuccess) exit(1); }
static void make(int **p, int count) {
  check(cudaMallocManaged(p, count * sizeof(int)));
  return check(cudaMemset(*p, 1, count * sizeof(int)));
}
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) make(&a[i], m);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

// Gets rows from a wrapper that computes with a char pointer.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
static void *make(int bytes) {
  char *p;
  cudaMallocManaged(&p, bytes);
  cudaMemset(p + bytes / 4, 1, bytes / 8);
  return p;
}
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int i = 0; i < n; i++) a[i] = (int *)make(m * 4);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
  printf("%d %d\n", a[0][2], a[1][0]);
}

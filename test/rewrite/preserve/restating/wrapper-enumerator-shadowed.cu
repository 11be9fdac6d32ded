// Calls a wrapper where its enumerator means something else.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
enum { WIDTH = 6 };
static void make(int **p) { cudaMallocManaged(p, WIDTH * 4); cudaMemset(*p, 1, WIDTH * 4); }
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  const int WIDTH = 2;
  for (int i = 0; i < n; i++) make(&a[i]);
  printf("%d\n", WIDTH);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

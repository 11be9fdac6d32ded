// Calls a wrapper where its typedef means something else.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
typedef int cell;
static void make(int **p, int c) { cudaMallocManaged(p, c * sizeof(cell)); cudaMemset(*p, 1, c * sizeof(cell)); }
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  typedef char cell;
  for (int i = 0; i < n; i++) make(&a[i], m);
  cell c = 1; printf("%d\n", c);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

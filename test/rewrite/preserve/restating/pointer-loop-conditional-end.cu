// Walks the table up to a conditional count.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int **p = a; p < a + n; p++) { cudaMallocManaged(p, m * 4); }
  for (int **p = a; p < a + (m > n ? n : m); p++) { cudaMemset(*p, 1, 4); }
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

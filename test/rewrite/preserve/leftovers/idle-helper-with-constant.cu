// Sizes its table by a static function and a constant that then have no use.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
static constexpr size_t slot = sizeof(int *);
// Bytes of the table.
static size_t tb(int n) { return n * slot; }
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, tb(n) + n * m * sizeof(int));
  for (int i = 0; i < n; i++) a[i] = (int *)((char *)a + tb(n)) + i * m;
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

// Stores a second status in the variable that the allocation is checked by.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  cudaError_t e;
  int made = 0;
  for (int i = 0; i < n; i++) {
    e = cudaMallocManaged(&a[i], m * sizeof(int));
    if (e != cudaSuccess) { printf("row %d failed\n", i); break; }
    made++;
    e = i == 1 ? cudaErrorNotReady : cudaSuccess;
  }
  printf("%d made\n", made);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

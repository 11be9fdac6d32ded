// Leaves the loop on a status that nothing else reads.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>

__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  cudaError_t e;
  int i;
  for (i = 0; i < n; i++) {
    e = cudaMallocManaged(&a[i], m * 4);
    if (e != cudaSuccess) break;
  }
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}

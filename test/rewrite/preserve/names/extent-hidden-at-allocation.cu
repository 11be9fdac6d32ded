// The size was computed from a variable that is hidden where the array is allocated.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>
#include <cuda_runtime.h>
__global__ void fill(int **a, int m) { for (int j = 0; j < m; j++) a[threadIdx.x][j] = threadIdx.x * 100 + j; }
int main(int argc, char **) {
  int n = 3 + argc, m = 7 + argc;
  size_t bytes = n * sizeof(int *) + n * m * sizeof(int);
  const int rows = n, cols = m;
  for (int m = 1; m < 3; m++) {
    int **a; cudaMallocManaged(&a, bytes);
    for (int i = 0; i < rows; i++) a[i] = (int *)(a + rows) + i * cols;
    fill<<<1, rows>>>(a, cols); cudaDeviceSynchronize();
    printf("%d %d\n", a[1][5], a[2][m]);
    cudaFree(a);
  }
}

// A check macro logs each call when VERBOSE is set.
// RUN: %preserves %s --also-with=-DVERBOSE=1
#include <cstdio>
#include <cstdlib>
#ifndef VERBOSE
#define VERBOSE 0
#endif
#define CHECK(x) do { if (VERBOSE) puts("call"); if ((x) != cudaSuccess) exit(1); } while (0)
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
int main() {
  const int n = 2, m = 6;
  int **a;
  CHECK(cudaMallocManaged(&a, n * sizeof(int *)));
  for (int i = 0; i < n; i++) CHECK(cudaMallocManaged(&a[i], m * sizeof(int)));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  twice<<<n, m>>>(a);
  cudaDeviceSynchronize();
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)a[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}

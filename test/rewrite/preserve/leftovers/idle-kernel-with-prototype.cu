// Fills its tables by a static kernel that has a prototype.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
static __global__ void link(int **t, int n, int m);
static const int T = 32;
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *) + n * m * sizeof(int));
  dim3 g(1), b(T);
  link<<<g, b>>>(a, n, m);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
}
static __device__ int tid() { return threadIdx.x; }
static __global__ void link(int **t, int n, int m) { int i = tid(); if (i < n) t[i] = (int *)(t + n) + i * m; }

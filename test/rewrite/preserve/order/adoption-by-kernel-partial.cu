// A kernel points a table into one block, and then only two of its rows into another.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
__global__ void link(float **a, float *b, int m) { a[threadIdx.x] = b + threadIdx.x * m; }
int main() {
  int n = 4, m = 5;
  float **a, *x, *y; cudaMalloc(&a, n * sizeof(float *));
  cudaMallocManaged(&x, n * m * sizeof(float)); cudaMallocManaged(&y, n * m * sizeof(float));
  link<<<1, n>>>(a, x, m);
  link<<<1, 2>>>(a, y, m);
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  printf("%g\n", x[19]);
}

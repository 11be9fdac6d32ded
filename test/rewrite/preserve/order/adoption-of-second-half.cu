// Points a table into one block, and then its second half into another.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() {
  int n = 4, m = 5;
  float **a, *x, *y; cudaMallocManaged(&a, n * sizeof(float *));
  cudaMallocManaged(&x, n * m * sizeof(float)); cudaMallocManaged(&y, n * m * sizeof(float));
  x[4] = -1;
  for (int i = 0; i < n; i++) a[i] = x + i * m;
  for (int i = n / 2; i < n; i++) a[i] = y + i * m;
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  printf("%g\n", x[4]);
}

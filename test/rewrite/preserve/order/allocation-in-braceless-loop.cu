// Allocates and frees in loops without braces whose index is a global.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int i;
int main() {
  int n = 4, m = 5;
  float **a;
  cudaMallocManaged(&a, n * sizeof(float *));
  for (i = 0; i < n; i++)
    cudaMallocManaged(&a[i], m * sizeof(float));
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  i = 3;
  printf("%g\n", a[i][4]);
  for (i = 0; i < n; i++)
    cudaFree(a[i]);
}

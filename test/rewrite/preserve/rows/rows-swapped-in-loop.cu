// Swaps two arrays row by row.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() { int n = 4, m = 5;
  float **a, **b; cudaMallocManaged(&a, n * sizeof(float *)); cudaMallocManaged(&b, n * sizeof(float *));
  for (int i = 0; i < n; i++) { cudaMallocManaged(&a[i], m * sizeof(float)); cudaMallocManaged(&b[i], m * sizeof(float)); }
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) { float *p = a[i]; a[i] = b[i]; b[i] = p; }
  printf("%g\n", b[3][1]);
}

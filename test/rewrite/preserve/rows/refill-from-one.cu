// Makes all rows but the first anew.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() {
  int n = 4, m = 5;
  float **a; cudaMallocManaged(&a, n * sizeof(float *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  for (int i = 1; i < n; i++) cudaFree(a[i]); // keep the boundary row
  for (int i = 1; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
  printf("%g\n", a[0][4]);
}

// Grows each row by copying it to a new allocation.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() { int n = 4, m = 5;
  float **a; cudaMallocManaged(&a, n * sizeof(float *));
  for (int i = 0; i < n; i++) { cudaMallocManaged(&a[i], m * sizeof(float)); }
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) { float *p; cudaMallocManaged(&p, 2 * m * sizeof(float)); cudaMemcpy(p, a[i], m * sizeof(float), cudaMemcpyDeviceToDevice); a[i] = p; }
  cudaDeviceSynchronize(); printf("%g\n", a[3][1]);
}

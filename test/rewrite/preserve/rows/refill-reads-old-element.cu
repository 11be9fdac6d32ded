// Reads an element of each row just before replacing the row.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() { int n = 4, m = 5;
  float **a; cudaMallocManaged(&a, n * sizeof(float *));
  for (int i = 0; i < n; i++) { cudaMallocManaged(&a[i], m * sizeof(float)); }
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) { float keep = a[i][1]; cudaMallocManaged(&a[i], 2 * m * sizeof(float)); a[i][1] = keep; }
  printf("%g\n", a[3][1]);
}

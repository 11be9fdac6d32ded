// Calls the helper that makes rows a second time, for only some of them.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
void rows(float **a, int n, int m) { for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float)); }
int main() {
  int n = 4, m = 5;
  float **a; cudaMallocManaged(&a, n * sizeof(float *));
  rows(a, n, m);
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  rows(a, 2, m); // two fresh rows; the others stay
  printf("%g\n", a[3][4]);
}

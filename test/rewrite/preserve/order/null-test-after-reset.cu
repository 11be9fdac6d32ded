// Tests a table for null after a helper has freed and reset it.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
void rows(float **a, int n, int m) { for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float)); }
void destroy(float **&a, int n) { for (int i = 0; i < n; i++) cudaFree(a[i]); cudaFree(a); a = NULL; }
int main() {
  int n = 4, m = 5;
  float **a; cudaMallocManaged(&a, n * sizeof(float *));
  rows(a, n, m);
  set<<<n, m>>>(a); cudaDeviceSynchronize();
  destroy(a, n);
  if (a != NULL) puts("still there"); else puts("gone");
}

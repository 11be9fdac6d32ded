// Tests a table for null in clean-up code that a goto reaches before the allocation.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
void rows(float **a, int n, int m) { for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float)); }
int main(int argc, char **) {
  int n = 4, m = 5;
  float **a = NULL;
  if (argc < 2) goto done;
  cudaMallocManaged(&a, n * sizeof(float *));
  rows(a, n, m);
  set<<<n, m>>>(a); cudaDeviceSynchronize();
done:
  if (a) { printf("%g\n", a[3][4]); for (int i = 0; i < n; i++) cudaFree(a[i]); cudaFree(a); }
}

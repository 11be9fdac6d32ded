// Relies on freeing the table to wait before reading a managed variable.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__managed__ float total;
__global__ void k(float **a) { total = a[0][0] = 7; }
int main() {
  int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  k<<<1, 1>>>(d);
  cudaFree(d);
  float result = total;
  for (int i = 0; i < n; i++) cudaFree(t[i]);
  printf("%g\n", result);
}

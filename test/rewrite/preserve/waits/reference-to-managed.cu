// Relies on reading the table back to wait before reading managed memory.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a, int *flag) { a[0][0] = 1; *flag = 7; }
int main() {
  int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  int *flag; cudaMallocManaged(&flag, 4); int &f = *flag;
  k<<<1, 1>>>(d, flag);
  cudaMemcpy(t, d, n * sizeof(float *), cudaMemcpyDeviceToHost);
  int seen = f;
  for (int i = 0; i < n; i++) cudaFree(t[i]);
  printf("%d\n", seen);
}

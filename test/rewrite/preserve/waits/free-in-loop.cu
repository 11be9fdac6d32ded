// Relies on the first cudaFree of a loop to wait before reading managed memory.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a, float *s) { s[blockIdx.x] = a[blockIdx.x][0] = 7; }
int main() {
  int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float *s, sum = 0; cudaMallocManaged(&s, n * sizeof(float));
  k<<<n, 1>>>(d, s);
  for (int i = 0; i < n; i++) { cudaFree(t[i]); sum += s[i]; }
  printf("%g\n", sum);
}

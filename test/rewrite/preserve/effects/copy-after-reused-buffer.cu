// Refills one buffer by a range-for for each row that it uploads.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a, int n, int m) {
  int i = blockIdx.x, j = threadIdx.x;
  if (i < n && j < m) a[i][j] += 1;
}
int main() {
  int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float buf[5];
  for (int i = 0; i < n; i++) {
    for (float &x : buf) x = i;
    cudaMemcpy(t[i], buf, m * sizeof(float), cudaMemcpyHostToDevice);
  }
  k<<<n, m>>>(d, n, m);
  float r; cudaMemcpy(&r, t[n - 1] + 1, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

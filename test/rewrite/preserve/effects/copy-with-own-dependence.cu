// Each row copy reads what the one before it wrote, through an offset table.
// RUN: %preserves %s
// CHECK: cudaMemcpy(next[i]
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() {
  int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  set<<<n, m>>>(d);
  float **next = t + 1;
  for (int i = 0; i < n - 1; i++) cudaMemcpy(next[i], t[i], m * sizeof(float), cudaMemcpyDeviceToDevice); // row 0 spreads
  float r; cudaMemcpy(&r, t[n - 1] + 1, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

// An exception leaves the loop that makes the rows.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
void need(int i) {
  if (i == 2) throw i;
}
int main() {
  float **h = (float **)calloc(n, sizeof(float *));
  try {
    for (int i = 0; i < n; i++) {
      need(i);
      h[i] = (float *)calloc(m, sizeof(float));
    }
  } catch (int) {
  }
  float *r[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&r[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemset(r[i], 0, m * sizeof(float));
  for (int i = 0; i < 2; i++) cudaMemcpy(r[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  inc<<<n, m>>>(d);
  for (int i = 0; i < 2; i++) cudaMemcpy(h[i], r[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) printf("%g ", h[i] ? h[i][0] : -1);
}

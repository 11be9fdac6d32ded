// A status that is passed in decides whether rows are written.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
void finish(cudaError_t why, float **h, float **r, int k) {
  for (int i = 0; i < n; i++) {
    if (why != cudaSuccess) h[i][0] = -1;
    cudaMemcpy(r[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  }
}
int main(int argc, char **argv) {
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  float *r[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&r[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemset(r[i], 0, m * sizeof(float));
  finish(cudaErrorInvalidValue, h, r, 2);
  inc<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], r[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) printf("%g ", h[i][j]);
}

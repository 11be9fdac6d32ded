// The program sets a status itself, and the branch on it writes a row.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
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
  for (int i = 0; i < n; i++) {
    cudaError_t st = cudaSuccess;
    if (i == 2) st = cudaErrorInvalidValue;
    if (st != cudaSuccess) h[i][0] = -5;
    cudaMemcpy(r[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  }
  inc<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], r[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) printf("%g ", h[i][j]);
}

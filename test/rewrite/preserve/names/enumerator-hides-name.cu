// An enumerator hides a name that the rewrite would use.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
int main() {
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
    enum { m = 2 };
    cudaMemcpy(r[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  }
  inc<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], r[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) printf("%g ", h[i][j]);
}

// The loop that frees the rows also frees the table.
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
  for (int i = 0; i < n; i++) cudaMemcpy(r[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  inc<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], r[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) printf("%g ", h[i][j]);
  for (int i = 0; i < n; i++) {
    free(h[i]);
    if (i == n - 1) free(h);
  }
  puts("ok");
}

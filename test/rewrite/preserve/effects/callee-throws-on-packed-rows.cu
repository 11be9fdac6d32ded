// A callee throws while the rows are in use.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void flatinc(float *a) { a[blockIdx.x * m + threadIdx.x] += 1 + blockIdx.x; }
void check(int steps) {
  if (steps > 2) throw 1;
}
int main() {
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  float *f;
  cudaMalloc(&f, n * m * sizeof(float));
  cudaMemset(f, 0, n * m * sizeof(float));
  flatinc<<<n, m>>>(f);
  float *flat = (float *)malloc(n * m * sizeof(float));
  try {
    cudaMemcpy(flat, f, n * m * sizeof(float), cudaMemcpyDeviceToHost);
    check(3);
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) h[i][j] = flat[i * m + j];
  } catch (int) {
    puts("kept");
  }
  free(flat);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) printf("%g ", h[i][j]);
}

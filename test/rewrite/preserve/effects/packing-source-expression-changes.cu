// Selects another matrix between packing one and copying the buffer.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float *a) { a[threadIdx.x] += 1; }
int main() {
  int n = 4, m = 5, cur = 0;
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  float **h2 = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h2[i] = (float *)calloc(m, sizeof(float));
  struct S { float **p; } s[2] = {{h}, {h2}};
  float *d, *flat = new float[n * m];
  cudaMalloc(&d, n * m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) flat[i * m + j] = s[cur].p[i][j];
  cur = 1 - cur;
  cudaMemcpy(d, flat, n * m * sizeof(float), cudaMemcpyHostToDevice);
  k<<<1, n * m>>>(d);
  float r; cudaMemcpy(&r, d + 19, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

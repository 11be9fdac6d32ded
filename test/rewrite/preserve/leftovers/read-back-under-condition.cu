// The table is read back only under a condition.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int N = 4, W = 3;
__global__ void show(float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < W; j++) printf("%g ", a[i][j]);
  printf("\n");
}
float **make(int v) {
  float **t;
  cudaMallocManaged(&t, N * sizeof(float *));
  for (int i = 0; i < N; i++) cudaMallocManaged(&t[i], W * sizeof(float));
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) t[i][j] = v + i * 10 + j;
  return t;
}
void dump(float **d, bool fetch) {
  float *h[N] = {};
  if (fetch) cudaMemcpy(h, d, N * sizeof(float *), cudaMemcpyDeviceToHost);
  for (int i = 0; i < N; i++) cudaFree(h[i]);
}
int main() {
  float *r[N];
  for (int i = 0; i < N; i++) cudaMallocManaged(&r[i], W * sizeof(float));
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) r[i][j] = 1 + i * 10 + j;
  float **d;
  cudaMalloc(&d, N * sizeof(float *));
  cudaMemcpy(d, r, N * sizeof(float *), cudaMemcpyHostToDevice);
  dump(d, false);
  float **o = make(500);
  show<<<1, 1>>>(d, N);
  cudaDeviceSynchronize();
  show<<<1, 1>>>(o, N);
  cudaDeviceSynchronize();
  dump(d, true);
}

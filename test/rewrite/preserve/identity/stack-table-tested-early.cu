// A table on the stack is tested for null before it has rows.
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
void report(float **t) { puts(t ? "has table" : "none"); }
int main() {
  float *rows[N] = {};
  report(rows);
  for (int i = 0; i < N; i++) cudaMallocManaged(&rows[i], W * sizeof(float));
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) rows[i][j] = 1 + i * 10 + j;
  float **d;
  cudaMalloc(&d, N * sizeof(float *));
  cudaMemcpy(d, rows, N * sizeof(float *), cudaMemcpyHostToDevice);
  show<<<1, 1>>>(d, N);
  cudaDeviceSynchronize();
}

// A second helper replaces only the first rows, since the global count has been halved.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int m = 6;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
int rows = 4;
float **t;
void create() {
  cudaMallocManaged(&t, rows * sizeof(float *));
  for (int i = 0; i < rows; i++) cudaMallocManaged(&t[i], m * sizeof(float));
  for (int i = 0; i < rows; i++) for (int j = 0; j < m; j++) t[i][j] = 10;
}
void renew() {
  for (int i = 0; i < rows; i++) cudaMallocManaged(&t[i], m * sizeof(float));
  for (int i = 0; i < rows; i++) for (int j = 0; j < m; j++) t[i][j] = 20;
}
int main() {
  create();
  rows /= 2;
  renew();
  inc<<<4, m>>>(t);
  cudaDeviceSynchronize();
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < m; j++) printf("%g ", t[i][j]);
  puts("");
}

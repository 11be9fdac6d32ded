// A lambda gives the table four rows, and then replaces two.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int m = 6;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
int main() {
  float **t;
  int rows = 4;
  cudaMallocManaged(&t, 4 * sizeof(float *));
  auto fill = [&](float v) {
  for (int i = 0; i < rows; i++) cudaMallocManaged(&t[i], m * sizeof(float));
  for (int i = 0; i < rows; i++) for (int j = 0; j < m; j++) t[i][j] = v;
  };
  fill(10);
  rows /= 2;
  fill(20);
  inc<<<4, m>>>(t);
  cudaDeviceSynchronize();
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < m; j++) printf("%g ", t[i][j]);
  puts("");
}

// The table is filled again, with a count from a global.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void inc(float **a, int n, int w) {
  int i = threadIdx.x;
  if (i < n)
    for (int j = 0; j < w; j++) a[i][j] += i * 10 + j + 1;
}
__global__ void show(float **a, int n, int w) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < w; j++) printf("%g ", a[i][j]);
    printf("\n");
  }
}
int rows = 4;
float **d;
void fill() {
  for (int i = 0; i < rows; i++) cudaMallocManaged(&d[i], 3 * sizeof(float));
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < 3; j++) d[i][j] = rows;
}
int main() {
  cudaMallocManaged(&d, 4 * sizeof(float *));
  fill();
  inc<<<1, 4>>>(d, 4, 3);
  show<<<1, 1>>>(d, 4, 3);
  cudaDeviceSynchronize();
  rows = 2;
  fill();
  inc<<<1, 4>>>(d, 4, 3);
  show<<<1, 1>>>(d, 4, 3);
  cudaDeviceSynchronize();
}

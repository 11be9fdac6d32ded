// The table is tested for null after its rows are freed.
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
float **d;
void state() { printf("%s\n", d ? "table" : "none"); }
int main() {
  state();
  cudaMallocManaged(&d, 4 * sizeof(float *));
  for (int i = 0; i < 4; i++) cudaMallocManaged(&d[i], 3 * sizeof(float));
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 3; j++) d[i][j] = j;
  inc<<<1, 4>>>(d, 4, 3);
  show<<<1, 1>>>(d, 4, 3);
  cudaDeviceSynchronize();
  for (int i = 0; i < 4; i++) cudaFree(d[i]);
  for (int i = 0; i < 4; i++) d[i] = nullptr;
  state();
}

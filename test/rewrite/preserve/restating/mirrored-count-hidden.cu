// The count of a mirrored loop is hidden inside it.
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
int main(int argc, char **) {
  int n = argc + 3;
  float *t[4];
  int order = 0;
  for (int i = 0; i < n; i++) {
    cudaMalloc(&t[n - 1 - i], 3 * sizeof(float));
    for (int n = 0; n < 2; n++) order = order * 3 + i + n;
  }
  printf("%d\n", order);
  for (int i = 0; i < 4; i++) cudaMemset(t[i], 0, 3 * sizeof(float));
  float **d;
  cudaMalloc(&d, 4 * sizeof(float *));
  cudaMemcpy(d, t, 4 * sizeof(float *), cudaMemcpyHostToDevice);
  inc<<<1, 4>>>(d, 4, 3);
  show<<<1, 1>>>(d, 4, 3);
  cudaDeviceSynchronize();
}

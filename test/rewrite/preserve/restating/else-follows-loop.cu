// An else follows a statement that the rewrite changes.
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
static void allocRow(float **p, size_t n) {
  if (cudaMalloc(p, n * sizeof(float)) != cudaSuccess) exit(1);
}
static void freeRow(float *p) {
  if (cudaFree(p) != cudaSuccess) exit(1);
}
int main(int argc, char **) {
  float *t[4];
  for (int i = 0; i < 4; i++) allocRow(&t[i], 3);
  for (int i = 0; i < 4; i++) cudaMemset(t[i], 0, 3 * sizeof(float));
  float **d;
  cudaMalloc(&d, 4 * sizeof(float *));
  cudaMemcpy(d, t, 4 * sizeof(float *), cudaMemcpyHostToDevice);
  inc<<<1, 4>>>(d, 4, 3);
  show<<<1, 1>>>(d, 4, 3);
  cudaDeviceSynchronize();
  if (argc > 1)
    for (int i = 0; i < 4; i++) freeRow(t[i]);
  else
    printf("kept\n");
}

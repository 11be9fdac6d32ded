// The count shrinks after calloc, so null entries lie around the rows and are freed too.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
__global__ void mark(float **a, int lo, int hi, int c0) {
  int j = c0 + (int)threadIdx.x;
  for (int i = lo; i < hi; i++) a[i][j] += 100 * i + j + 1000;
}
static void dump(const float *p, int n) { cudaDeviceSynchronize(); for (int k = 0; k < n; k++) printf("%g ", p[k]); puts(""); }
int main(int argc, char **) {
  int n = 5 + argc, m = 4, all = n; float **d;
  float **h = (float **)calloc(n, sizeof(float *));
  n -= 2;
  for (int i = 2; i < n + 2; i++) cudaMallocManaged(&h[i], m * sizeof(float));
  for (int i = 2; i < all; i++) for (int j = 0; j < m; j++) h[i][j] = 0;
  cudaMalloc(&d, all * sizeof(float *)); cudaMemcpy(d, h, all * sizeof(float *), cudaMemcpyHostToDevice);
  mark<<<1, 4>>>(d, 2, all, 0);
  for (int i = 2; i < all; i++) dump(h[i], m);
  for (int i = 0; i < all; i++) printf("%d ", (int)cudaFree(h[i]));
  puts("");
  return 0;
}

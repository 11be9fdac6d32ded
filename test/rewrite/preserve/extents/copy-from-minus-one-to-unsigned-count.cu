// A loop of copies counts from -1 up to an unsigned bound.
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
  unsigned n = 3 + argc; int m = 4; float **t, **h = (float **)malloc((n + 1) * sizeof(float *)) + 1;
  cudaMallocManaged(&t, (n + 1) * sizeof(float *)); t += 1;
  for (long i = -1; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (long i = -1; i < n; i++) cudaMallocManaged(&t[i], m * sizeof(float));
  for (long i = -1; i < n; i++) for (int j = 0; j < m; j++) { h[i][j] = i + j + 5; t[i][j] = 0; }
  for (long i = -1; i < n; i++) cudaMemcpy(t[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  mark<<<1, 4>>>(t, -1, n, 0);
  for (long i = -1; i < n; i++) dump(t[i], m);
  return 0;
}

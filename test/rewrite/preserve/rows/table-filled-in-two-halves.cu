// The table moves on between two fills of the same count.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
__global__ void mark(float **a, int lo, int hi, int c0) {
  int j = c0 + (int)threadIdx.x;
  for (int i = lo; i < hi; i++) a[i][j] += 100 * i + j + 1000;
}
static float *zeros(int n) { float *p; cudaMallocManaged(&p, n * sizeof(float)); memset(p, 0, n * sizeof(float)); return p; }
static void dump(const float *p, int n) { cudaDeviceSynchronize(); for (int k = 0; k < n; k++) printf("%g ", p[k]); puts(""); }
int main(int argc, char **) {
  int n = 2, m = 2; float *a = zeros(8), *b = zeros(8); float **t; cudaMallocManaged(&t, 2 * n * sizeof(float *));
  for (int i = 0; i < n; i++) t[i] = a + i * m;
  t += n;
  for (int i = 0; i < n; i++) t[i] = b + i * m;
  mark<<<1, 2>>>(t, -n, n, 0); dump(a, 8); dump(b, 8);
  return 0;
}

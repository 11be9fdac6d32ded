// A negative lower bound is multiplied by an unsigned stride.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
__global__ void mark(float ***a, int lo, int hi, int j0, int j1) {
  int k = threadIdx.x;
  for (int i = lo; i < hi; i++)
    for (int j = j0; j < j1; j++) a[i][j][k] += 100 * i + 10 * j + k + 1000;
}
static float *zeros(int n) { float *p; cudaMallocManaged(&p, n * sizeof(float)); memset(p, 0, n * sizeof(float)); return p; }
static void dump(const float *p, int n) { cudaDeviceSynchronize(); for (int k = 0; k < n; k++) printf("%g ", p[k]); puts(""); }
int main(int argc, char **) {
  int nx = 2, ny = 3, jlo = -argc; unsigned nz = 2; float *b = zeros(12); float ***t;
  cudaMallocManaged(&t, nx * sizeof(float **));
  for (int i = 0; i < nx; i++) { cudaMallocManaged(&t[i], ny * sizeof(float *)); t[i] -= jlo; }
  for (int i = 0; i < nx; i++)
    for (int j = jlo; j < jlo + ny; j++) t[i][j] = b + (i * ny + j - jlo) * nz;
  mark<<<1, 2>>>(t, 0, nx, jlo, jlo + ny); dump(b, 12);
  return 0;
}

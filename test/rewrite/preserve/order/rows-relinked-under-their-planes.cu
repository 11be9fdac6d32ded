// The planes are linked before their rows, and a helper then points the rows at another block.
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
void relink(float **rows, float *to, int nz) { for (int k = 0; k < 6; k++) rows[k] = to + k * nz; }
int main(int argc, char **) {
  int nx = 2, ny = 2, nz = 2; float *a = zeros(12), *b = zeros(12); float ***p, **r;
  cudaMallocManaged(&p, nx * sizeof(float **)); cudaMallocManaged(&r, 6 * sizeof(float *));
  for (int i = 0; i < nx; i++) p[i] = r + i * ny;
  for (int k = 0; k < 6; k++) r[k] = a + k * nz;
  mark<<<1, 2>>>(p, 0, nx, 0, ny); cudaDeviceSynchronize();
  relink(r, b, nz);
  mark<<<1, 2>>>(p, 0, nx, 0, ny); dump(a, 12); dump(b, 12);
  return 0;
}

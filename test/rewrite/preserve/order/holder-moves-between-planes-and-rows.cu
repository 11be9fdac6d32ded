// The index of the holder changes between the links of the planes and those of the rows.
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
struct Field { float ***p; };
int main(int argc, char **) {
  int ny = 2, nz = 2, count = 0; Field f[3] = {}; float *blocks[2] = {zeros(8), zeros(8)};
  while (count < 2) {
    float **r, *a = blocks[count];
    cudaMallocManaged(&f[count].p, 2 * sizeof(float **)); cudaMallocManaged(&r, 4 * sizeof(float *));
    for (int i = 0; i < 2; i++) f[count].p[i] = r + i * ny;
    count++;
    for (int k = 0; k < 4; k++) r[k] = a + k * nz;
  }
  mark<<<1, 2>>>(f[1].p, 0, 2, 0, ny); dump(blocks[0], 8); dump(blocks[1], 8);
  return 0;
}

// Links a 3D table in a kernel, then links a second top table to the same planes.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
__global__ void link(float ***a, float **planes, float *block, int ny, int nz) {
  int i = blockIdx.x, j = threadIdx.x;
  a[i] = planes + i * ny;
  a[i][j] = block + (i * ny + j) * nz;
}
__global__ void k(float ***a, int nz) { for (int z = 0; z < nz; z++) a[blockIdx.x][threadIdx.x][z] = blockIdx.x * 100 + threadIdx.x * 10 + z; }

int main() {
  int nx = 2, ny = 3, nz = 4;
  float ***a, **planes, *block, out[24];
  cudaMalloc(&a, nx * sizeof(float **));
  cudaMalloc(&planes, nx * ny * sizeof(float *));
  cudaMalloc(&block, nx * ny * nz * sizeof(float));
  link<<<nx, ny>>>(a, planes, block, ny, nz);
  k<<<nx, ny>>>(a, nz);
  float ***b, *block2; cudaMalloc(&b, nx * sizeof(float **)); cudaMalloc(&block2, nx * ny * nz * sizeof(float));
  link<<<nx, ny>>>(b, planes, block2, ny, nz);
  cudaMemset(block, 0, sizeof out);
  k<<<nx, ny>>>(a, nz);
  cudaMemcpy(out, block, sizeof out, cudaMemcpyDeviceToHost);
  printf("%g %g\n", out[5], out[23]);
  cudaFree(a); cudaFree(planes); cudaFree(block);
}

// Device rows are measured and freed through the driver API.
// RUN: %preserves %s --runs-on-gpu -- -lcuda
// REPORT: 2D device unchanged
// OUTPUT: size 512, frees 0 0 0 0
#include <cuda.h>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#define CHECK(c) do { cudaError_t e_ = (c); if (e_ != cudaSuccess) { printf("%s\n", cudaGetErrorName(e_)); exit(1); } } while (0)
const int n = 4, m = 128;
__global__ void fill(float **a) { a[blockIdx.x][threadIdx.x] = 1; }
int main() {
  float *rows[n], **d;
  for (int i = 0; i < n; i++) CHECK(cudaMalloc(&rows[i], m * sizeof(float)));
  CHECK(cudaMalloc(&d, n * sizeof(float *)));
  CHECK(cudaMemcpy(d, rows, n * sizeof(float *), cudaMemcpyHostToDevice));
  fill<<<n, m>>>(d);
  CHECK(cudaDeviceSynchronize());
  CUdeviceptr base; size_t size;
  cuMemGetAddressRange(&base, &size, (CUdeviceptr)rows[1]);
  printf("size %zu, frees", size);
  for (int i = 0; i < n; i++) printf(" %d", (int)cuMemFree((CUdeviceptr)rows[i]));
  printf("\n");
}

// Fills device rows, and frees each through Thrust.
// RUN: %preserves %s
// OUTPUT: freed
#include <thrust/device_free.h>
#include <thrust/device_ptr.h>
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
  for (int i = 0; i < n; i++) thrust::device_free(thrust::device_pointer_cast(rows[i]));
  printf("freed\n");
}

// Reads each device row through a texture object of its own.
// RUN: %preserves %s --runs-on-gpu
// OUTPUT: 7 1007 2007 3007
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#define CHECK(c) do { cudaError_t e_ = (c); if (e_ != cudaSuccess) { printf("%s\n", cudaGetErrorName(e_)); exit(1); } } while (0)
const int n = 4, m = 100;
__global__ void fill(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 1000 + threadIdx.x; }
__global__ void fetch(cudaTextureObject_t t, float *out) { *out = tex1Dfetch<float>(t, 7); }
int main() {
  float *rows[n], **d, *out, result;
  for (int i = 0; i < n; i++) CHECK(cudaMalloc(&rows[i], m * sizeof(float)));
  CHECK(cudaMalloc(&d, n * sizeof(float *)));
  CHECK(cudaMemcpy(d, rows, n * sizeof(float *), cudaMemcpyHostToDevice));
  CHECK(cudaMalloc(&out, sizeof(float)));
  fill<<<n, m>>>(d);
  for (int i = 0; i < n; i++) {
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeLinear;
    res.res.linear.devPtr = rows[i];
    res.res.linear.desc = cudaCreateChannelDesc<float>();
    res.res.linear.sizeInBytes = m * sizeof(float);
    cudaTextureDesc desc = {};
    cudaTextureObject_t t;
    CHECK(cudaCreateTextureObject(&t, &res, &desc, nullptr));
    fetch<<<1, 1>>>(t, out);
    CHECK(cudaMemcpy(&result, out, sizeof(float), cudaMemcpyDeviceToHost));
    printf("%g ", result);
  }
  printf("\n");
}

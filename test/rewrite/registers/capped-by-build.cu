// Two cooperative blocks of 1,024 threads fit a multiprocessor because the build caps the registers.
// RUN: flatten-rewrite %s -- -maxrregcount=32 2>&1 > %t.cu | FileCheck %s --implicit-check-not=kernel-bound
// CHECK: remark: {{.*}} is now a pitched view
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#define CHECK(c) do { cudaError_t e_ = (c); if (e_ != cudaSuccess) { printf("%s\n", cudaGetErrorName(e_)); exit(1); } } while (0)
const int n = 1024, m = 20;
__global__ void run(double **a, double *out) {
  double v[m], s = 0;
  const double *in = a[threadIdx.x];
#pragma unroll
  for (int j = 0; j < m; j++) v[j] = in[j];
  for (int pass = 0; pass < in[0] + 3; pass++)
#pragma unroll
    for (int j = 0; j < m; j++) v[j] = v[j] * 0.5 + v[(j + 7) % m] * 0.25 + 1;
#pragma unroll
  for (int j = 0; j < m; j++) s += v[j];
  out[threadIdx.x] = s;
}
int main() {
  double *rows[n], **d, *out;
  for (int i = 0; i < n; i++) CHECK(cudaMalloc(&rows[i], m * sizeof(double)));
  for (int i = 0; i < n; i++) CHECK(cudaMemset(rows[i], 0, m * sizeof(double)));
  CHECK(cudaMalloc(&d, n * sizeof(double *)));
  CHECK(cudaMemcpy(d, rows, n * sizeof(double *), cudaMemcpyHostToDevice));
  CHECK(cudaMalloc(&out, n * sizeof(double)));
  int resident = 0, multiprocessors = 0;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, run, 1024, 0));
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  printf("%d blocks fit; ", resident);
  void *arguments[] = {&d, &out};
  CHECK(cudaLaunchCooperativeKernel((void *)run, 2 * multiprocessors, 1024, arguments));
  CHECK(cudaDeviceSynchronize());
  printf("launched\n");
}

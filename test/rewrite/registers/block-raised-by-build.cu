// The bound follows a block that a later build raises. 512 threads leave each 128 registers.
// RUN: flatten-rewrite %s > %t.cu 2> %t.said
// RUN: grep "'blur' gets __launch_bounds__(BLOCK)" %t.said
// RUN: nvcc -arch=sm_90 -cubin -Xptxas -v -I%build/include -DBLOCK=512 %t.cu -o %t.cubin 2>&1 \
// RUN:   | FileCheck %s
// CHECK: Used {{[0-9][0-9]?|1[01][0-9]|12[0-8]}} registers
//
// Told of the wide block, the tool gives up what would make the kernel spill.
// RUN: flatten-rewrite %s -- -DBLOCK=1024 -arch=sm_90 > %t.wide.cu
// RUN: nvcc -arch=sm_90 -cubin -Xptxas -v -I%build/include -DBLOCK=1024 %t.wide.cu -o %t.cubin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WIDE
// WIDE: Compiling entry function '{{.*}}flatten_rt
// WIDE: , 0 bytes spill stores
#include <cstdio>
#include <cstdlib>
#ifndef BLOCK
#define BLOCK 256
#endif
__global__ void blur(double **a, double **b) {
  int y = blockIdx.y + 4, x = blockIdx.x * blockDim.x + threadIdx.x + 4;
  double s = 0, q = 0;
#pragma unroll
  for (int dy = -4; dy <= 4; dy++)
#pragma unroll
    for (int dx = -4; dx <= 4; dx++) { s += a[y + dy][x + dx]; b[y][x] = s; q += a[y - dy][x - dx] * s; }
  b[y][x] = q;
}
int main() {
  const int n = 24, m = 1032;
  double **a;
  cudaMallocManaged(&a, n * sizeof(double *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(double));
  double **b;
  cudaMallocManaged(&b, n * sizeof(double *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&b[i], m * sizeof(double));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  blur<<<dim3(1024 / BLOCK, 16), BLOCK>>>(a, b);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  cudaDeviceSynchronize();
  printf("%g\n", b[5][5]);
}

// A kernel that holds 56 doubles, in blocks of a size that the command line gives. Whatever becomes
// of its array, it spills nothing and takes no more registers than 512 threads leave it.
// RUN: flatten-rewrite %s -- -arch=sm_90 > %t.cu
// RUN: nvcc -arch=sm_90 -cubin -Xptxas -v -I%build/include %t.cu -o %t.cubin 2>&1 | FileCheck %s
// CHECK: , 0 bytes spill stores
// CHECK: Used {{1[01][0-9]|12[0-8]}} registers
//
// RUN: env CUDACXX=%t.absent flatten-rewrite --diff %s 2>&1 | grep 'note: registers-unknown'
#include <cstdlib>

constexpr int rows = 56, columns = 1024;

__global__ void relax(double **a, int rounds) {
  double v[rows];
#pragma unroll
  for (int k = 0; k < rows; k++)
    v[k] = a[k][threadIdx.x];
  for (int round = 0; round < rounds; round++)
#pragma unroll
    for (int k = 0; k < rows; k++)
      v[k] = v[k] * 0.5 + v[(k + 7) % rows] * 0.5;
#pragma unroll
  for (int k = 0; k < rows; k++)
    a[k][threadIdx.x] = v[k];
}

int main(int argc, char **argv) {
  double **a;
  cudaMallocManaged(&a, rows * sizeof(double *));
  for (int i = 0; i < rows; i++)
    cudaMallocManaged(&a[i], columns * sizeof(double));
  relax<<<1, argc > 1 ? atoi(argv[1]) : 128>>>(a, 100);
  cudaDeviceSynchronize();
}

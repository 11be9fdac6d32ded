// A library call that only reads a table leaves its contents known.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DMENDED
#include <cstdio>

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 31 writes a[31], but it has only 31 elements [flatten-out-of-bounds]
__global__ void clear(int *a) { a[threadIdx.x] = 0; }

int main() {
#ifndef MENDED
  int sizes[2] = {31, 32};
#else
  int sizes[2] = {32, 32};
#endif
  int *a, *table = sizes;
  dprintf(1, "%p\n", table);
  cudaMalloc(&a, sizes[0] * sizeof(int));
  void *arguments[] = {&a};
  cudaLaunchCooperativeKernel((void *)clear, 1, sizes[1], arguments, 0, 0);
}

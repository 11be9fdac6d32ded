// The size comes from the constructor of one element, beside arrays of library objects.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DMENDED
#include <string>

struct Level {
#ifndef MENDED
  int cells = 31;
#else
  int cells = 32;
#endif
};

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 31 writes a[31], but it has only 31 elements [flatten-out-of-bounds]
__global__ void clear(int *a) { a[threadIdx.x] = 0; }

int main() {
  std::string names[3], lines[1000];
  Level levels[2][2];
  int *a;
  cudaMalloc(&a, levels[1][1].cells * sizeof(int));
  clear<<<1, 32>>>(a);
}

// To print the error, or to stop on it, is not to expect it.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
#include <cstdio>
#include <cstdlib>

__global__ void first() {}
__global__ void second() {}

int main() {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: the launch fails: blockDim.x is 2000
  first<<<1, 2000>>>();
  puts(cudaGetErrorString(cudaGetLastError()));
  for (int threads = 512; threads <= 2048; threads *= 2) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: the launch fails: blockDim.x is 2048
    second<<<1, threads>>>();
    if (cudaGetLastError() != cudaSuccess)
      exit(1);
  }
}

// A shape counts the same whether a constructor or assignments make it.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DMENDED

__global__ void kernel() {}

int main() {
  dim3 block;
  block.x = 32;
#ifndef MENDED
  block.y = 33;
#else
  block.y = 32;
#endif
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: the launch fails: the number of threads in a block is 1056, but must be from 1 to 1024 [flatten-launch-shape]
  kernel<<<1, block>>>();
}

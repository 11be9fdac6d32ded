// In a build a finding is a warning, and one that rests on assumed inputs is left to --check.
// RUN: flatten-rewrite -o %t --root %S --depfile %t.d %s 2>&1 | FileCheck %s
// RUN: not flatten-rewrite -o %t --root %S --depfile %t.d --fatal-warnings %s
// RUN: not flatten-rewrite %s
// RUN: flatten-rewrite %s -DASKS 2>&1 >/dev/null | not grep warning
// RUN: not flatten-rewrite --check %s -DASKS

#include <cstdlib>

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [flatten-out-of-bounds]
__global__ void set(int *x) { x[blockIdx.x * 64 + threadIdx.x] = 1; }

int main(int argc, char **argv) {
  int n = 100, *x;
#ifdef ASKS
  n = argc > 1 ? atoi(argv[1]) : 128;
#endif
  cudaMalloc(&x, n * sizeof(int));
  set<<<(n + 63) / 64, 64>>>(x);
}

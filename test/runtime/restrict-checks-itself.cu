// Arrays that are only read may be one, and so may null views. A written one may not, even in a
// program that checks no error.
// RUN: cuda-run -std=c++14 %s | FileCheck %s --match-full-lines
// RUN: not cuda-run %s -- twice 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: misaligned address
#include <flatten/flatten.h>

#include <cstdio>

using Rows = flatten_rt::Pitched<int, 2>;

__global__ void add(Rows out, Rows spare, Rows a, Rows b, Rows unused) {
  FLATTEN_RESTRICT(out, spare, const a, const b, unused);
  out[0][0] = a[0][0] + b[0][1];
}

int main(int argc, char **) {
  Rows in, out;
  flatten_rt::managed_alloc(&in, 1, 2);
  flatten_rt::managed_alloc(&out, 1, 2);
  in[0][0] = 3;
  in[0][1] = 4;
  add<<<2, 1>>>(out, nullptr, in, argc > 1 ? out : in, nullptr);
  int sum = 0;
  cudaMemcpy(&sum, out.data, sizeof sum, cudaMemcpyDefault);
  // CHECK: 7
  printf("%d\n", sum);
}

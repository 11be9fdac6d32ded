// A kernel calls a function of another file that needs more registers than the widest block leaves.
// nvlink would refuse a bound.
// RUN: rm -rf %t && flatten-rewrite -o %t --root=%S %s %S/Inputs/mix.cu -- -rdc=true -arch=sm_90 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=kernel-bound
// CHECK: 'a' {{.*}} is now a pitched view
#include <cstdio>
#include <cstdlib>
__device__ double mix(const double *row, int m);
__global__ void apply(double **a, double *out, int m) { out[threadIdx.x] = mix(a[threadIdx.x], m); }
int main(int argc, char **argv) {
  const int threads = argc > 1 ? atoi(argv[1]) : 4, m = 48;
  double **a;
  cudaMallocManaged(&a, threads * sizeof(double *));
  for (int i = 0; i < threads; i++) cudaMallocManaged(&a[i], m * sizeof(double));
  for (int i = 0; i < threads; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  double *out;
  cudaMallocManaged(&out, threads * sizeof(double));
  apply<<<1, threads>>>(a, out, 3);
  cudaDeviceSynchronize();
  printf("%g\n", out[threads - 1]);
}

// Fills a managed matrix of REAL on the host; one GPU thread sums each row.
// RUN: %preserves %s --also-with=-DREAL=double
#include <cstdio>
#include <cstdlib>
#ifndef REAL
#define REAL float
#endif
typedef REAL real;
const int n = 256, m = 256;
__global__ void rowSums(real **a, real *out) {
  int i = blockIdx.x * 64 + threadIdx.x;
  real s = 0;
  for (int j = 0; j < m; j++) s += a[i][j];
  out[i] = s;
}
int main() {
  real **a;
  cudaMallocManaged(&a, n * sizeof(real *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(real));
  real *out;
  cudaMallocManaged(&out, n * sizeof(real));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i + j;
  for (int k = 0; k < 2; k++) rowSums<<<n / 64, 64>>>(a, out);
  cudaDeviceSynchronize();
  printf("%g %g\n", out[0], out[n - 1]);
}

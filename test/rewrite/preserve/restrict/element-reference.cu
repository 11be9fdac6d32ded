// Passes a kernel an array, and a pointer into it that was taken from a reference.
// RUN: %preserves %s
// CHECK-NOT: FLATTEN_RESTRICT
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a, const float *b, int m) { for (int j = 0; j < m; j++) a[0][j] += *b; }
float **mk(int n, int m) {
  float **a; cudaMallocManaged(&a, n * sizeof(float *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
  return a;
}
int main() { float **a = mk(4, 5); a[0][0] = a[0][1] = 1; float &pivot = a[0][0];
  k<<<1, 1>>>(a, &pivot, 5); cudaDeviceSynchronize(); printf("%g\n", a[0][1]); }

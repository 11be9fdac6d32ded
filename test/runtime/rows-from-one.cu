// Rows counted from 1 and freed one by one release their block, so each round reuses it.
// RUN: %flattens %s
// CHECK: flatten_rt::rows_from(1, n + 1)
// OUTPUT: 15
// COUNTS: live=1
#include <cstdio>

__global__ void mark(float **a) { a[1 + blockIdx.x][threadIdx.x] = 1; }

int main(int argc, char **) {
  const int n = argc + 4, m = 9;
  float sum = 0;
  for (int round = 0; round < 3; round++) {
    float **a;
    cudaMallocManaged(&a, (n + 1) * sizeof(float *));
    for (int i = 1; i <= n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
    mark<<<n, m>>>(a);
    cudaDeviceSynchronize();
    for (int i = 1; i <= n; i++) {
      sum += a[i][0];
      cudaFree(a[i]);
      if (i == n) break;
    }
    cudaFree(a);
  }
  printf("%g\n", sum);
}

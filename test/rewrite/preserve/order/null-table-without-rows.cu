// Tests a table for null although its rows are made only under a condition.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main(int argc, char **) {
  int n = 4, m = 5;
  float **t = (float **)calloc(n, sizeof(float *)), **d;
  cudaMalloc(&d, n * sizeof(float *));
  if (argc > 1) for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  if (argc > 1) set<<<4, 1>>>(d);
  puts(d ? "table" : "none");
}

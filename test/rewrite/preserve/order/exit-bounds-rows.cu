// An exit ends the loop long before its bound.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
int main(int argc, char **argv) {
  int want = argc * 2000000000;
  float **r = (float **)malloc(n * sizeof(float *)), **d;
  for (int i = 0; i < want; i++) {
    if (i >= n) {
      puts("too many rows");
      exit(0);
    }
    if (cudaMalloc(&r[i], m * sizeof(float)) != cudaSuccess) {
      puts("oom");
      exit(1);
    }
  }
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  inc<<<n, m>>>(d);
}

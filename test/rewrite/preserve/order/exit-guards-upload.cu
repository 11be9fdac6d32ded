// An exit keeps the upload from reading past its source.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
int main(int argc, char **argv) {
  float *r[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&r[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  float *in = (float *)calloc(1, m * sizeof(float));
  int ld = argc * 50000000;
  for (int i = 0; i < n; i++) {
    if (i * ld >= m) {
      printf("short input at %d\n", i);
      exit(0);
    }
    cudaMemcpy(r[i], in + i * ld, m * sizeof(float), cudaMemcpyHostToDevice);
  }
  inc<<<n, m>>>(d);
}

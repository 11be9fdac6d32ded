// The host writes through the staging table of a table of constants.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int N = 4, W = 3;
__global__ void k(const float **a) { printf("%g\n", a[1][1]); }
int main() {
  const float **d;
  float *h[N];
  for (int i = 0; i < N; i++) cudaMallocManaged(&h[i], W * sizeof(float));
  cudaMalloc(&d, N * sizeof(float *));
  cudaMemcpy(d, h, N * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) h[i][j] = 1 + i * 10 + j;
  k<<<1, 1>>>(d);
  cudaDeviceSynchronize();
}

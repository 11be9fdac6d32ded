// A helper walks along a row from a reference to its first element.
// RUN: %preserves %s
// CHECK-NOT: Transposed
#include <cstdio>
#include <cstdlib>
#define N 256
__device__ float sum2(const float &first) { return (&first)[0] + (&first)[1]; }
__global__ void k(float **a) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i][3] = sum2(a[i][0]); }
int main() {
  int n = N, m = N;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  for (int i = 0; i < n; i++) cudaMemcpy(t[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  k<<<1, 256>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], t[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", h[5][3]);
}

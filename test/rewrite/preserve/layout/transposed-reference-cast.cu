// Reads two neighbours of a row at once through a reference cast.
// RUN: %preserves %s
// CHECK-NOT: Transposed
#include <cstdio>
#include <cstdlib>
#define N 256
__global__ void k(float **a) { int i = blockIdx.x * blockDim.x + threadIdx.x; a[i][0] = 1; a[i][1] = 2; a[i][2] = 3; float2 v = reinterpret_cast<float2 &>(a[i][0]); a[i][3] = v.y; }
int main() {
  int n = N, m = N;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  k<<<1, 256>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], t[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", h[5][3]);
}

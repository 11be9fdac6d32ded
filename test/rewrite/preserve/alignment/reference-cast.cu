// Stores a float4 through a reference cast at the start of rows of five floats.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float **a) { reinterpret_cast<float4 &>(a[blockIdx.x][0]) = make_float4(1, 2, 3, 4); }
int main() { int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  k<<<n, 1>>>(d);
  float r; cudaMemcpy(&r, t[n - 1] + 1, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

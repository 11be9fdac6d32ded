// Clears the block under the rows between packing them and copying the buffer.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
__global__ void k(float *a) { a[threadIdx.x] += 1; }
int main() {
  int n = 4, m = 5;
  float *data = new float[n * (m + 2)], **h = new float *[n];
  for (int i = 0; i < n; i++) h[i] = data + i * (m + 2);
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i + j;
  float *d, *flat = new float[n * m];
  cudaMalloc(&d, n * m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) flat[i * m + j] = h[i][j];
  memset(data, 0, n * (m + 2) * sizeof(float));
  cudaMemcpy(d, flat, n * m * sizeof(float), cudaMemcpyHostToDevice);
  k<<<1, n * m>>>(d);
  float r; cudaMemcpy(&r, d + 19, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

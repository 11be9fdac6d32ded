// Gathers every second element of row 0 with cudaMemcpy2D.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
int main() {
  const int n = 4, m = 5;
  float **h = new float *[n];
  for (int i = 0; i < n; i++) h[i] = new float[m];
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  float *d, out[3];
  cudaMalloc(&d, 3 * sizeof(float));
  cudaMemcpy2D(d, sizeof(float), h[0], 2 * sizeof(float), sizeof(float), 3, cudaMemcpyHostToDevice);
  cudaMemcpy(out, d, sizeof out, cudaMemcpyDeviceToHost);
  printf("%g %g %g\n", out[0], out[1], out[2]);
  for (int i = 0; i < n; i++) delete[] h[i];
  delete[] h;
}

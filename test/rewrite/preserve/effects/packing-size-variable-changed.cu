// Packs fewer rows than the size of the copy was computed for.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float *a) { a[threadIdx.x] += 1; }
int main(int argc, char **) {
  int n = 3 + argc, m = 4 + argc;
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  size_t bytes = n * m * sizeof(float);
  float *d, *flat = (float *)calloc(n * m, sizeof(float));
  cudaMalloc(&d, bytes);
  n--; // the last row stays zero
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) flat[i * m + j] = h[i][j];
  cudaMemcpy(d, flat, bytes, cudaMemcpyHostToDevice);
  k<<<1, 20>>>(d);
  float r; cudaMemcpy(&r, d + 19, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

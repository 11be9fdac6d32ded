// Uploads each row behind HALO ghost cells, which a build may ask for, and doubles the interior.
// RUN: %preserves %s --also-with=-DHALO=1
#include <cstdio>
#include <cstdlib>
#ifndef HALO
#define HALO 0
#endif
__global__ void twice(int **a) { a[blockIdx.x][HALO + threadIdx.x] *= 2; }
int main() {
  const int n = 4, m = 6, w = m + 2 * HALO;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], w * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i] + HALO, h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i] + HALO, m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}

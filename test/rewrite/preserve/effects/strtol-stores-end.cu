// strtol leaves a pointer into its argument.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void up(char **a) { a[blockIdx.x][2] -= 32; }
int main() {
  char **h = (char **)malloc(n * sizeof(char *)), *r[n], **d;
  for (int i = 0; i < n; i++) h[i] = (char *)calloc(8, 1);
  for (int i = 0; i < n; i++) sprintf(h[i], "%d,ab", i);
  for (int i = 0; i < n; i++) cudaMalloc(&r[i], 8);
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) {
    char *end;
    strtol(h[i], &end, 10);
    *end = ':';
    cudaMemcpy(r[i], h[i], 8, cudaMemcpyHostToDevice);
  }
  up<<<n, 1>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], r[i], 8, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) puts(h[i]);
}

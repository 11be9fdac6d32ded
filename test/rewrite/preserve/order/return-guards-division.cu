// A return protects the width from a division by zero.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
int go(const int *len, int k) {
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) {
    if (k == 0) return -1;
    h[i] = (float *)malloc((len[0] / k) * sizeof(float));
    if (!h[i]) {
      puts("oom");
      exit(1);
    }
    for (int j = 0; j < m; j++) h[i][j] = i + j;
  }
  float *r[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&r[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(r[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  inc<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], r[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", h[1][0]);
  return 0;
}
int main(int argc, char **argv) {
  int a[] = {50};
  printf("%d\n", go(a, argc));
  printf("%d\n", go(a, argc - 1));
}

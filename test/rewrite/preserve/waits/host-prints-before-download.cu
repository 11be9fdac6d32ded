// The host prints before the copy that lets a kernel's output out.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
__global__ void say(float **a) { printf("gpu %g\n", a[1][1]); }
int main(int argc, char **argv) {
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)malloc(m * sizeof(float));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  float *r[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&r[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(r[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  inc<<<n, m>>>(d);
  say<<<1, 1>>>(d);
  for (int i = 0; i < n; i++) {
    printf("fetching %d\n", i);
    cudaMemcpy(h[i], r[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) printf("%g ", h[i][j]);
}

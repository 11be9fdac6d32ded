// An exception follows a wait.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
__global__ void mark(int *p) { *p += 42; }
void run(int *flag) {
  float *r[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&r[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemset(r[i], 0, m * sizeof(float));
  inc<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaFree(r[i]);
  mark<<<1, 1>>>(flag);
  cudaFree(d);
  if (n > 2) throw 1;
}
int main() {
  int *flag;
  cudaMallocManaged(&flag, 4);
  *flag = 0;
  try {
    run(flag);
  } catch (int) {
    printf("%d\n", *flag);
  }
}

// A destructor waits for the device.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int n = 4, m = 5;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
__global__ void mark(int *p) { *p += 42; }
struct Holder {
  float *r[n], **d;
  Holder() {
    for (int i = 0; i < n; i++) cudaMalloc(&r[i], m * sizeof(float));
    cudaMalloc(&d, n * sizeof(float *));
    cudaMemcpy(d, r, n * sizeof(float *), cudaMemcpyHostToDevice);
    for (int i = 0; i < n; i++) cudaMemset(r[i], 0, m * sizeof(float));
  }
  void drop() {
    for (int i = 0; i < n; i++) cudaFree(r[i]);
  }
  ~Holder() { cudaFree(d); }
};
int main() {
  int *flag;
  cudaMallocManaged(&flag, 4);
  *flag = 0;
  {
    Holder x;
    float **d = x.d;
    inc<<<n, m>>>(d);
    x.drop();
    mark<<<1, 1>>>(flag);
  }
  printf("%d\n", *flag);
}

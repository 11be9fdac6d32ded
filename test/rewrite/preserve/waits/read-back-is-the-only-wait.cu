// Reading the table back waits for a slow kernel, after calls that do not.
// RUN: %preserves %s
// OUTPUT: 7
// OUTPUT-NEXT: 128
// OUTPUT-NEXT: timed 1, 1
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#define CHECK(c) do { cudaError_t e_ = (c); if (e_ != cudaSuccess) { printf("%s\n", cudaGetErrorName(e_)); exit(1); } } while (0)

// A slow kernel writes managed results. Reading the table back waits for it; a switch on the argument count may add a wait of its own.
namespace optional_wait {
__global__ void fill(float **a, float *s) {
  for (long long t = clock64(); clock64() - t < 200000000;) {}
  s[blockIdx.x] = a[blockIdx.x][0] = 7;
}
void run(int argc) {
  int n = 4, m = 5;
  float **t = new float *[n], **back = new float *[n], **d, *s;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  cudaMallocManaged(&s, n * sizeof(float));
  s[3] = 0;
  fill<<<n, 1>>>(d, s);
  switch (argc) { case 2: cudaDeviceSynchronize(); }
  cudaMemcpy(back, d, n * sizeof(float *), cudaMemcpyDeviceToHost);
  printf("%g\n", s[3]);
  for (int i = 0; i < n; i++) cudaFree(back[i]);
  cudaFree(d);
}
}

// A slow kernel counts into managed memory. A copy within the device follows; reading the table back is what waits for the kernel.
namespace device_copy {
const int n = 4, m = 32;
__device__ void spin(long long cycles) { long long t = clock64(); while (clock64() - t < cycles) {} }
__global__ void step(float **a, int *done) { spin(400000000); a[blockIdx.x][threadIdx.x] = 1; atomicAdd(done, 1); }
void run() {
  float *rows[n], *back[n], **d, *x, *y;
  int *done;
  CHECK(cudaMallocManaged(&done, sizeof(int)));
  *done = 0;
  CHECK(cudaMalloc(&x, 1024));
  CHECK(cudaMalloc(&y, 1024));
  CHECK(cudaMemset(x, 0, 1024));
  CHECK(cudaMemcpy(y, x, 1024, cudaMemcpyDeviceToDevice));
  for (int i = 0; i < n; i++) CHECK(cudaMalloc(&rows[i], m * sizeof(float)));
  CHECK(cudaMalloc(&d, n * sizeof(float *)));
  CHECK(cudaMemcpy(d, rows, n * sizeof(float *), cudaMemcpyHostToDevice));
  step<<<n, m>>>(d, done);
  CHECK(cudaMemcpy(y, x, 1024, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpy(back, d, n * sizeof(float *), cudaMemcpyDeviceToHost));
  printf("%d\n", *done);
  for (int i = 0; i < n; i++) CHECK(cudaFree(back[i]));
  CHECK(cudaFree(d));
}
}

// Times a slow kernel with events; reading the table back is the wait that lets cudaEventElapsedTime succeed.
namespace elapsed_time {
const int n = 4, m = 32;
__device__ void spin(long long cycles) { long long t = clock64(); while (clock64() - t < cycles) {} }
__global__ void step(float **a) { spin(400000000); a[blockIdx.x][threadIdx.x] = 1; }
void run() {
  float *rows[n], *back[n], **d, h[n][m], ms;
  for (int i = 0; i < n; i++) CHECK(cudaMalloc(&rows[i], m * sizeof(float)));
  CHECK(cudaMalloc(&d, n * sizeof(float *)));
  CHECK(cudaMemcpy(d, rows, n * sizeof(float *), cudaMemcpyHostToDevice));
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start));
  step<<<n, m>>>(d);
  CHECK(cudaEventRecord(stop));
  CHECK(cudaMemcpy(back, d, n * sizeof(float *), cudaMemcpyDeviceToHost));
  CHECK(cudaEventElapsedTime(&ms, start, stop));
  for (int i = 0; i < n; i++) CHECK(cudaMemcpy(h[i], back[i], m * sizeof(float), cudaMemcpyDeviceToHost));
  printf("timed %d, %g\n", ms > 0, h[n - 1][m - 1]);
}
}

int main(int argc, char **) {
  optional_wait::run(argc);
  device_copy::run();
  elapsed_time::run();
}

// Does more under __CUDA_ARCH__ than the host pass shows.
// RUN: %preserves %s
// OUTPUT: 6 6
// OUTPUT-NEXT: 46 46
// OUTPUT-NEXT: 86 86
// OUTPUT-NEXT: 126 126
// OUTPUT-NEXT: 0 14
#include <cstdio>
#include <cstdlib>

// A __host__ __device__ helper sums a row's first four floats, with one vector load on the device.
namespace wide_load {
__host__ __device__ float head(const float *row) {
#ifdef __CUDA_ARCH__
  float4 v = *(const float4 *)row;
  return v.x + v.y + v.z + v.w;
#else
  return row[0] + row[1] + row[2] + row[3];
#endif
}
__global__ void heads(float **a) { a[threadIdx.x][4] = head(a[threadIdx.x]); }
void run() {
  const int n = 4, m = 5;
  float **h = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) h[i] = (float *)calloc(m, sizeof(float));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  float **d_rows = (float **)malloc(n * sizeof(float *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, d_rows, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i], h[i], m * sizeof(float), cudaMemcpyHostToDevice);
  heads<<<1, n>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) printf("%g %g\n", h[i][4], head(h[i]));
}
}

// A kernel links the rows and, on newer GPUs, also clears each row's first cell.
namespace linking_kernel {
__global__ void link(int **t, int *b, int m) {
  int i = threadIdx.x;
  t[i] = b + i * m;
#if __CUDA_ARCH__ >= 600
  b[i * m] = 0;
#endif
}
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  int **d, *b;
  cudaMalloc(&d, 4 * sizeof(int *));
  cudaMallocManaged(&b, 24 * sizeof(int));
  for (int k = 0; k < 24; k++) b[k] = k;
  link<<<1, 4>>>(d, b, 6);
  twice<<<4, 6>>>(d);
  cudaDeviceSynchronize();
  printf("%d %d\n", b[6], b[7]);
}
}

int main() {
  wide_load::run();
  linking_kernel::run();
}

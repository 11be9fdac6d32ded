// Accesses rows in units that need more alignment than their elements.
// RUN: %preserves %s
// OUTPUT: 0 8 2
// OUTPUT-NEXT: 2 8 2
// OUTPUT-NEXT: 4 8 2
// OUTPUT-NEXT: 6 8 2
// OUTPUT-NEXT: 10 at 7 of 8
// OUTPUT-NEXT: 11 at 7 of 8
// OUTPUT-NEXT: 12 at 7 of 8
// OUTPUT-NEXT: 13 at 7 of 8
#include <cstdio>
#include <cstdlib>

// Rows of 12-byte points are scaled as plain floats, two at a time, with a scalar tail.
namespace pairs {
__global__ void scale(float3 **p, int m) {
  float2 *pairs = (float2 *)p[blockIdx.x];
  int t = threadIdx.x;
  if (t < m * 3 / 2) { float2 v = pairs[t]; pairs[t] = make_float2(v.x * 2, v.y * 2); }
  if (t == 0 && m % 2) p[blockIdx.x][m - 1].z *= 2;
}
void run() {
  const int n = 4, m = 5;
  float3 **h = (float3 **)malloc(n * sizeof(float3 *));
  for (int i = 0; i < n; i++) h[i] = (float3 *)calloc(m, sizeof(float3));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = make_float3(i, j, 1);
  float3 **d_rows = (float3 **)malloc(n * sizeof(float3 *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(float3));
  cudaMalloc(&d, n * sizeof(float3 *));
  cudaMemcpy(d, d_rows, n * sizeof(float3 *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i], h[i], m * sizeof(float3), cudaMemcpyHostToDevice);
  scale<<<n, 8>>>(d, m);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(float3), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) printf("%g %g %g\n", h[i][m - 1].x, h[i][m - 1].y, h[i][m - 1].z);
}
}

// Each row starts with an (index, value) pair that one 64-bit atomicMax updates; a count follows it.
namespace wide_atomic {
__global__ void best(unsigned **a) {
  unsigned value = threadIdx.x * 7 % 13 + blockIdx.x;
  atomicMax((unsigned long long *)&a[blockIdx.x][0], (unsigned long long)value << 32 | threadIdx.x);
  atomicAdd(&a[blockIdx.x][2], 1);
}
void run() {
  const int n = 4, m = 3;
  unsigned **h = (unsigned **)malloc(n * sizeof(unsigned *));
  for (int i = 0; i < n; i++) h[i] = (unsigned *)calloc(m, sizeof(unsigned));
  unsigned **d_rows = (unsigned **)malloc(n * sizeof(unsigned *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(unsigned));
  cudaMalloc(&d, n * sizeof(unsigned *));
  cudaMemcpy(d, d_rows, n * sizeof(unsigned *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i], h[i], m * sizeof(unsigned), cudaMemcpyHostToDevice);
  best<<<n, 8>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(unsigned), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) printf("%u at %u of %u\n", h[i][1], h[i][0], h[i][2]);
}
}

int main() {
  pairs::run();
  wide_atomic::run();
}

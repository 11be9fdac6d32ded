// Two tables are compared before they have rows.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int N = 4, W = 3;
__global__ void show(float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < W; j++) printf("%g ", a[i][j]);
  printf("\n");
}
bool same(float **x, float **y) { return x == y; }
int main() {
  float **a = nullptr, **b = nullptr;
  cudaMallocManaged(&a, N * sizeof(float *));
  cudaMallocManaged(&b, N * sizeof(float *));
  if (same(a, b))
    puts("in place");
  else
    puts("two");
  for (int i = 0; i < N; i++) cudaMallocManaged(&a[i], W * sizeof(float));
  for (int i = 0; i < N; i++) cudaMallocManaged(&b[i], W * sizeof(float));
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) a[i][j] = 1 + i * 10 + j;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) b[i][j] = 2 + i * 10 + j;
  show<<<1, 1>>>(a, N);
  cudaDeviceSynchronize();
  show<<<1, 1>>>(b, N);
  cudaDeviceSynchronize();
}

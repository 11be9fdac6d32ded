// A cast to const selects an overload.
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
float **make(int v) {
  float **t;
  cudaMallocManaged(&t, N * sizeof(float *));
  for (int i = 0; i < N; i++) cudaMallocManaged(&t[i], W * sizeof(float));
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) t[i][j] = v + i * 10 + j;
  return t;
}
void kind(float **t) { printf("mutable %g\n", t[0][0]); }
void kind(const float **t) { printf("const %g\n", t[0][1]); }
int main() {
  float **t = make(1);
  kind(t);
  kind((const float **)t);
  show<<<1, 1>>>(t, N);
  cudaDeviceSynchronize();
}

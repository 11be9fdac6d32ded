// A helper fills the source of each row copy through iterators.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <numeric>
__global__ void k(float **a, int n, int m) {
  int i = blockIdx.x, j = threadIdx.x;
  if (i < n && j < m) a[i][j] += 1;
}
std::vector<float> h(20);
void load(int i) { std::iota(h.begin() + i * 5, h.begin() + i * 5 + 5, i); }
int main() {
  int n = 4, m = 5;
  float **t = new float *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], m * sizeof(float));
  cudaMalloc(&d, n * sizeof(float *));
  cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  float *p = h.data();
  for (int i = 0; i < n; i++) { load(i); cudaMemcpy(t[i], p + i * m, m * sizeof(float), cudaMemcpyHostToDevice); }
  k<<<n, m>>>(d, n, m);
  float r; cudaMemcpy(&r, t[n - 1] + 1, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

// The name of the table's length is out of scope at the loop.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void inc(float **a, int n, int w) {
  int i = threadIdx.x;
  if (i < n)
    for (int j = 0; j < w; j++) a[i][j] += i * 10 + j + 1;
}
__global__ void show(float **a, int n, int w) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < w; j++) printf("%g ", a[i][j]);
    printf("\n");
  }
}
#include <vector>
int main(int argc, char **) {
  int n = 3;
  std::vector<float *> t;
  {
    int n = argc + 3;
    t.resize(n);
  }
  for (int i = 0; i < 4; i++) cudaMalloc(&t[i], n * sizeof(float));
  for (int i = 0; i < 4; i++) cudaMemset(t[i], 0, 3 * sizeof(float));
  float **d;
  cudaMalloc(&d, 4 * sizeof(float *));
  cudaMemcpy(d, t.data(), 4 * sizeof(float *), cudaMemcpyHostToDevice);
  inc<<<1, 4>>>(d, 4, 3);
  show<<<1, 1>>>(d, 4, 3);
  cudaDeviceSynchronize();
  printf("%zu\n", t.size());
}

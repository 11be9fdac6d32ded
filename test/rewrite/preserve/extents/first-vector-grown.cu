// Grows row 0 of a nested vector, then downloads into it with cudaMemcpy2D.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
int main() {
  const int n = 4, m = 6;
  std::vector<std::vector<float>> v(n, std::vector<float>(m));
  float *d, in[24];
  for (int i = 0; i < 24; i++) in[i] = i + 1;
  cudaMalloc(&d, sizeof in);
  cudaMemcpy(d, in, sizeof in, cudaMemcpyHostToDevice);
  v[0].resize(n * m);
  cudaMemcpy2D(v[0].data(), m * sizeof(float), d, m * sizeof(float), m * sizeof(float), n, cudaMemcpyDeviceToHost);
  printf("%g %g\n", v[0][9], v[1][0]);
}

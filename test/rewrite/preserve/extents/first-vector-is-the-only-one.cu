// Copies a nested vector in one call if it has one row, else row by row.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>
struct S {
  std::vector<std::vector<float>> v;
  int n, m;
  S(int n, int m) : v(n, std::vector<float>(m)), n(n), m(m) {}
  void up(float *d) { if (n == 1) cudaMemcpy(d, v[0].data(), v.size() * v[0].size() * sizeof(float), cudaMemcpyHostToDevice);
    else for (int i = 0; i < n; i++) cudaMemcpy(d + i * m, v[i].data(), m * sizeof(float), cudaMemcpyHostToDevice); }
};
int main() {
  S a(1, 12), b(3, 4);
  a.v[0][9] = 3; b.v[2][1] = 4;
  float *d, out[12];
  cudaMalloc(&d, sizeof out);
  a.up(d);
  cudaMemcpy(out, d, sizeof out, cudaMemcpyDeviceToHost);
  printf("%g ", out[9]);
  b.up(d);
  cudaMemcpy(out, d, sizeof out, cudaMemcpyDeviceToHost);
  printf("%g\n", out[9]);
}

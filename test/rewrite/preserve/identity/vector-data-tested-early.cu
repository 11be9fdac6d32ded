// A vector's data is tested for null before it has rows.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
const int N = 4, W = 3;
__global__ void show(float **a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < W; j++) printf("%g ", a[i][j]);
  printf("\n");
}
struct G {
  std::vector<float *> h;
  float **d = nullptr;
  G() : h(N) {}
  void rows() {
    for (int i = 0; i < N; i++) cudaMallocManaged(&h[i], W * sizeof(float));
    for (int i = 0; i < N; i++)
      for (int j = 0; j < W; j++) h[i][j] = 1 + i * 10 + j;
    cudaMalloc(&d, N * sizeof(float *));
    cudaMemcpy(d, h.data(), N * sizeof(float *), cudaMemcpyHostToDevice);
  }
};
int main() {
  G g;
  if (g.h.data())
    g.rows();
  else
    return puts("no table"), 0;
  show<<<1, 1>>>(g.d, N);
  cudaDeviceSynchronize();
}

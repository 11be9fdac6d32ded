// A base initializer copies the table before it has rows.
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
struct G {
  float **t;
  G() { cudaMallocManaged(&t, N * sizeof(float *)); }
};
struct H : G {
  H(const G &g) : G(g) {}
};
int main() {
  G g;
  H h(g);
  for (int i = 0; i < N; i++) cudaMallocManaged(&g.t[i], W * sizeof(float));
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) g.t[i][j] = 1 + i * 10 + j;
  show<<<1, 1>>>(h.t, N);
  cudaDeviceSynchronize();
}

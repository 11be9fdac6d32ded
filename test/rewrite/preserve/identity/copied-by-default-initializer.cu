// A default member initializer copies the table before it has rows.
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
  float **a = table();
  float **cur = a;
  static float **table() {
    float **t;
    cudaMallocManaged(&t, N * sizeof(float *));
    return t;
  }
  G() {
    for (int i = 0; i < N; i++) cudaMallocManaged(&a[i], W * sizeof(float));
    for (int i = 0; i < N; i++)
      for (int j = 0; j < W; j++) a[i][j] = 1 + i * 10 + j;
  }
};
int main() {
  G g;
  show<<<1, 1>>>(g.cur, N);
  cudaDeviceSynchronize();
}

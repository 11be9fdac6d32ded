// The rows are made through a copy of the record on the heap.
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
  void grow(int n) {
    for (int i = 0; i < n; i++) cudaMallocManaged(&t[i], W * sizeof(float));
  }
};
int main() {
  G g;
  cudaMallocManaged(&g.t, N * sizeof(float *));
  G *p = new G(g);
  p->grow(N);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < W; j++) g.t[i][j] = 1 + i * 10 + j;
  show<<<1, 1>>>(g.t, N);
  cudaDeviceSynchronize();
  delete p;
}

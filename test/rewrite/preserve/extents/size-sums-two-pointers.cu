// The size of an array of tables is a sum of two sizeofs.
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
struct G {
  float **in, **out;
  int n;
};
int main() {
  G g;
  g.in = make(1);
  g.out = make(500);
  g.n = N;
  float **both[2] = {g.in, g.out};
  float **copy[2];
  memcpy(copy, both, sizeof(float **) + sizeof(void *));
  show<<<1, 1>>>(copy[1], N);
  cudaDeviceSynchronize();
}

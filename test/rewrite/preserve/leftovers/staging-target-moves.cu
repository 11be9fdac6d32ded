// The pointer that leads to the staging table's target moves.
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
struct G {
  float **d;
};
G grids[2];
G *at = grids;
void next() { at++; }
void build(G *&g) {
  float *t[4];
  for (int i = 0; i < 4; i++) cudaMalloc(&t[i], 3 * sizeof(float));
  for (int i = 0; i < 4; i++) cudaMemset(t[i], 0, 3 * sizeof(float));
  next();
  cudaMalloc(&g->d, sizeof t);
  cudaMemcpy(g->d, t, sizeof t, cudaMemcpyHostToDevice);
}
int main() {
  build(at);
  float **d = grids[1].d;
  inc<<<1, 4>>>(d, 4, 3);
  show<<<1, 1>>>(d, 4, 3);
  cudaDeviceSynchronize();
}

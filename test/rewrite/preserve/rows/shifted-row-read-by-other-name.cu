// The loop that shifts the rows also reads them through a pointer to their holder.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
__global__ void mark(float **a, int lo, int hi, int c0) {
  int j = c0 + (int)threadIdx.x;
  for (int i = lo; i < hi; i++) a[i][j] += 100 * i + j + 1000;
}
static void dump(const float *p, int n) { cudaDeviceSynchronize(); for (int k = 0; k < n; k++) printf("%g ", p[k]); puts(""); }
struct Grid { float **t; };
int main(int argc, char **) {
  int n = 3 + argc, m = 4; Grid g; Grid *self = &g;
  cudaMallocManaged(&g.t, n * sizeof(float *));
  for (int i = 0; i < n; i++) cudaMallocManaged(&g.t[i], (m + 1) * sizeof(float));
  for (int i = 0; i < n; i++) for (int j = 0; j <= m; j++) g.t[i][j] = 0;
  for (int i = 0; i < n; i++) { self->t[i][0] = -5; g.t[i] += 1; }
  mark<<<1, 4>>>(g.t, 0, n, 0);
  for (int i = 0; i < n; i++) dump(g.t[i] - 1, m + 1);
  return 0;
}

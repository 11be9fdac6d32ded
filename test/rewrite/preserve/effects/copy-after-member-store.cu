// Changes a struct by name between row copies that read it through a pointer.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
struct P { float x, y; };
__global__ void k(P **a) { a[blockIdx.x][0].x++; }
void init(P &p, int i) { p.y = i; }
int main() {
  int n = 4; P p = {0, 0}, *q = &p;
  P **t = new P *[n], **d;
  for (int i = 0; i < n; i++) cudaMalloc(&t[i], 5 * sizeof(P));
  cudaMalloc(&d, n * sizeof(float *)); cudaMemcpy(d, t, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) { p.y = i; cudaMemcpy(t[i], q, sizeof(P), cudaMemcpyHostToDevice); }
  k<<<n, 1>>>(d);
  cudaMemcpy(&p, t[3], sizeof p, cudaMemcpyDeviceToHost); printf("%g\n", p.y);
}

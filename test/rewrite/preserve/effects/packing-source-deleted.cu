// Deletes the rows between packing them and copying the buffer.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(float *a) { a[threadIdx.x] += 1; }
struct Img { float **p; int n;
  Img(int n, int m) : n(n) { p = new float *[n]; for (int i = 0; i < n; i++) { p[i] = new float[m]; for (int j = 0; j < m; j++) p[i][j] = i + j; } }
  ~Img() { for (int i = 0; i < n; i++) delete[] p[i]; delete[] p; } };
int main() {
  int n = 4, m = 5;
  Img *im = new Img(n, m);
  float *d, *flat = new float[n * m];
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) flat[i * m + j] = im->p[i][j];
  delete im;
  cudaMalloc(&d, n * m * sizeof(float));
  cudaMemcpy(d, flat, n * m * sizeof(float), cudaMemcpyHostToDevice);
  k<<<1, n * m>>>(d);
  float r; cudaMemcpy(&r, d + 19, sizeof(float), cudaMemcpyDeviceToHost); printf("%g\n", r);
}

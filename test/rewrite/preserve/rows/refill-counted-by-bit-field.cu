// The count of a refill is cut down by the bit-field that holds it.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int m = 6;
__global__ void inc(float **a) { a[blockIdx.x][threadIdx.x] += 1 + blockIdx.x; }
struct Cfg { unsigned part : 2; };
int main() {
  Cfg c;
  int wanted = 6;
  c.part = wanted;
  float **t;
  cudaMallocManaged(&t, 6 * sizeof(float *));
  for (int i = 0; i < 6; i++) cudaMallocManaged(&t[i], m * sizeof(float));
  for (int i = 0; i < 6; i++) for (int j = 0; j < m; j++) t[i][j] = 10;
  for (int i = 0; i < c.part; i++) cudaMallocManaged(&t[i], m * sizeof(float));
  for (int i = 0; i < c.part; i++) for (int j = 0; j < m; j++) t[i][j] = 20;
  inc<<<4, m>>>(t);
  cudaDeviceSynchronize();
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < m; j++) printf("%g ", t[i][j]);
  puts("");
}

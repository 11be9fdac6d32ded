// Copies the struct around a table before the table has its rows.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void set(float **a) { a[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
struct Grid {
  float **v;
  void table(int n) { cudaMallocManaged(&v, n * sizeof(float *)); }
  void rows(int n, int m) { for (int i = 0; i < n; i++) cudaMallocManaged(&v[i], m * sizeof(float)); }
};
struct Sim { Grid g; int step; };
int main() {
  Sim a; a.g.table(4);
  Sim b = a;
  a.g.rows(4, 5);
  set<<<4, 5>>>(b.g.v); cudaDeviceSynchronize();
  printf("%g\n", a.g.v[3][4]);
}

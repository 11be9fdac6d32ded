// A host loop reads the array only if its holder is not null.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>
#include <cuda_runtime.h>
#define N 512
struct Mask { int **cells; };
__global__ void set(int **a) { for (int i = 0; i < N; i++) a[i][blockIdx.x * 64 + threadIdx.x] = i % 3; }
long total(const Mask *mask) {
  long s = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) s += mask ? mask->cells[i][j] : 1;
  return s;
}
int main() {
  Mask k; cudaMallocManaged(&k.cells, N * sizeof(int *));
  for (int i = 0; i < N; i++) cudaMallocManaged(&k.cells[i], N * sizeof(int));
  set<<<N / 64, 64>>>(k.cells); cudaDeviceSynchronize();
  printf("%ld\n", total(&k));
  printf("%ld\n", total(nullptr));
}

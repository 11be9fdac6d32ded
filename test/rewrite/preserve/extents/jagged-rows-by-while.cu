// Makes jagged rows in a while loop whose index has no other use.
// RUN: %preserves %s
// CHECK-NOT: int i = 0
#include <cstdio>

__global__ void mark(int **rows) { rows[threadIdx.x][threadIdx.x] = 5; }

int main() {
  int **rows;
  cudaMallocManaged(&rows, 4 * sizeof(int *));
  int i = 0;
  while (i < 4) {
    cudaMallocManaged(&rows[i], (i + 1) * sizeof(int));
    i++;
  }
  mark<<<1, 4>>>(rows);
  cudaDeviceSynchronize();
  printf("%d\n", rows[3][3]);
}

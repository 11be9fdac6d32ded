// An earlier rewrite left a view, and the program's owner has since added a table beside it.
// RUN: %flattens %s
// CHECK: #include <flatten/flatten.h>
// CHECK-NOT: #include <flatten/
// CHECK: add(flatten_rt::Pitched<int, 2> total, flatten_rt::Pitched<int, 2> step)
// OUTPUT: 12
#include <flatten/pitched.h>
#include <cstdio>

__global__ void add(int **total, flatten_rt::Pitched<int, 2> step) {
  FLATTEN_RESTRICT(const step);
  for (int k = 0; k < 3; k++)
    total[blockIdx.x][threadIdx.x] += step.data[blockIdx.x * step.pitch + k];
}

int main() {
  const int n = 2, m = 3;
  int *block;
  cudaMallocManaged(&block, n * m * sizeof(int));
  flatten_rt::Pitched<int, 2> step = flatten_rt::view(block, m);
  int **total;
  cudaMallocManaged(&total, n * sizeof(int *));
  for (int i = 0; i < n; i++)
    cudaMallocManaged(&total[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      total[i][j] = 0;
      step[i][j] = i * m + j;
    }
  add<<<n, m>>>(total, step);
  cudaDeviceSynchronize();
  printf("%d\n", total[1][2]);
}

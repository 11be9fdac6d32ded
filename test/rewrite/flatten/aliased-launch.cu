// One kernel is launched on two arrays and then on one array twice; another only ever gets two.
// RUN: %flattens %s
// CHECK-LABEL: void spread(
// CHECK-NOT: FLATTEN_RESTRICT
// CHECK-LABEL: void gather(
// CHECK: FLATTEN_RESTRICT(to, const from);
#include <cstdio>

__global__ void spread(int **to, int **from, int rows) {
  for (int i = 1; i < rows; i++) to[i][threadIdx.x] += from[i - 1][threadIdx.x];
}

__global__ void gather(int **to, int **from, int rows) {
  for (int i = 0; i < rows; i++) to[0][threadIdx.x] += from[i][threadIdx.x];
}

int **make(int rows, int cols) {
  int **a;
  cudaMallocManaged(&a, rows * sizeof(int *));
  for (int i = 0; i < rows; i++) {
    cudaMallocManaged(&a[i], cols * sizeof(int));
    for (int j = 0; j < cols; j++) a[i][j] = i + 2 * j;
  }
  return a;
}

int main() {
  int **x = make(9, 33), **y = make(9, 33);
  int **same = y;
  spread<<<1, 33>>>(x, y, 9);
  spread<<<1, 33>>>(y, same, 9);
  gather<<<1, 33>>>(x, y, 9);
  cudaDeviceSynchronize();
  printf("%d %d\n", x[0][32], y[8][32]);
}

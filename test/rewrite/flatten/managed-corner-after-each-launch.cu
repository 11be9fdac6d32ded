// After each launch the host reads a corner, which a transposed array would have to copy out.
// RUN: %flattens %s
// CHECK: flatten_rt::Pitched<int, 2> a
// CHECK-NOT: a_rows
#include <cstdio>

const int ROWS = 301, COLS = 257;

__global__ void mix(int **a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < ROWS) a[i][blockIdx.y] += i;
}

int main() {
  int **a;
  cudaMallocManaged(&a, ROWS * sizeof(int *));
  for (int i = 0; i < ROWS; i++) cudaMallocManaged(&a[i], COLS * sizeof(int));
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLS; j++) a[i][j] = i * 7 + j;
  for (int pass = 0; pass < 2; pass++) {
    mix<<<dim3(5, 30), 64>>>(a);
    cudaDeviceSynchronize();
    for (int j = 0; j < 2; j++)
      for (int i = 0; i < 2; i++) a[i][j] *= 3;
  }
  a[5][6] = -1;
  long long sum = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLS; j++) sum += 1LL * a[i][j] * (i + 3 * j + 1);
  printf("%lld %d\n", sum, a[300][29]);
}

// Host loops fill, update and read a managed array whose kernel runs down its columns.
// RUN: %flattens %s
// CHECK: flatten_rt::Transposed<int, 2, 0> a
// CHECK: a_rows{{[0-9]*}}[i][j] = i * 7 + j;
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
    for (int j = 0; j < 200; j++)
      for (int i = 0; i < 290; i++) a[i][j] *= 3;
  }
  a[5][6] = -1;
  long long sum = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLS; j++) sum += 1LL * a[i][j] * (i + 3 * j + 1);
  printf("%lld %d\n", sum, a[300][29]);
}

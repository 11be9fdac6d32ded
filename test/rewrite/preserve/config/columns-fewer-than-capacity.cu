// Host rows have room for CAPACITY values, of which the first COLS are used and doubled on the GPU.
// RUN: %preserves %s --also-with=-DCOLS=6
#include <cstdio>
#include <cstdlib>
#ifndef COLS
#define COLS 8
#endif
#define CAPACITY 8
#define ROWS 4
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
int main() {
  int **h = (int **)malloc(ROWS * sizeof(int *));
  for (int i = 0; i < ROWS; i++) h[i] = (int *)calloc(CAPACITY, sizeof(int));
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLS; j++) h[i][j] = i * 10 + j;
  int **d_rows = (int **)malloc(ROWS * sizeof(int *)), **d;
  for (int i = 0; i < ROWS; i++) cudaMalloc(&d_rows[i], COLS * sizeof(int));
  cudaMalloc(&d, ROWS * sizeof(int *));
  cudaMemcpy(d, d_rows, ROWS * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < ROWS; i++) cudaMemcpy(d_rows[i], h[i], COLS * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<ROWS, COLS>>>(d);
  for (int i = 0; i < ROWS; i++) cudaMemcpy(h[i], d_rows[i], COLS * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLS; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}

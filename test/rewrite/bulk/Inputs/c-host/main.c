#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include "grid.h"

static void made_in_c(void) {
  Grid grid = {3, 5, NULL};
  int i;
  grid.cell = malloc(grid.rows * sizeof *grid.cell);
  for (i = 0; i < grid.rows; i++) {
    grid.cell[i] = calloc(grid.cols, sizeof(double));
    if (!grid.cell[i]) exit(1);
    grid.cell[i][i] = i + 1;
  }
  double_on_gpu(&grid);
  printf("%g %g\n", grid.cell[2][2], grid.cell[2][1]);
  for (i = 0; i < grid.rows; i++) free(grid.cell[i]);
  free(grid.cell);
}

static void copied_in_c(int n, int m) {
  float *class[n], *dev;
  for (int i = 0; i < n; i++) class[i] = malloc(sizeof(float) * m);
  for (int i = 0; i < n * m; i++) class[i / m][i % m] = i;
  cudaMalloc((void **)&dev, n * m * sizeof(float));
  for (int i = 0; i < n; i++) cudaMemcpy(dev + i * m, class[i], m * sizeof(float), cudaMemcpyHostToDevice);
  double_flat(dev, n * m);
  for (int i = 0; i < n; i++) cudaMemcpy(class[i], dev + i * m, m * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", class[n - 1][m - 1]);
  for (int i = 0; i < n; i++) free(class[i]);
}

static void deep_copy_in_c(void) {
  int *rows[4], **table, lengths[4] = {3, 1, 4, 2}, last[4], *dev_lengths;
  for (int i = 0; i < 4; i++) {
    cudaMalloc((void **)&rows[i], lengths[i] * sizeof(int));
    cudaMemcpy(rows[i], lengths, lengths[i] * sizeof(int), cudaMemcpyHostToDevice);
  }
  cudaMalloc((void **)&table, sizeof rows);
  cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
  cudaMalloc((void **)&dev_lengths, sizeof lengths);
  cudaMemcpy(dev_lengths, lengths, sizeof lengths, cudaMemcpyHostToDevice);
  add_lengths(table, dev_lengths, 4);
  for (int i = 0; i < 4; i++) cudaMemcpy(&last[i], rows[i] + lengths[i] - 1, sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < 4; i++) cudaFree(rows[i]);
  printf("%d %d %d %d\n", last[0], last[1], last[2], last[3]);
}

int main(void) {
  made_in_c();
  copied_in_c(4, 6);
  deep_copy_in_c();
  return 0;
}

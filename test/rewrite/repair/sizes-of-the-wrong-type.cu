// Tables sized by their element, copies sized by a pointer, and buffers sized by a vector.
// RUN: %repairs --original-fails %s
// DIAG-NOT: not repaired
// DIAG-NOT: other faults remain
// OUTPUT: 7
// OUTPUT: 11
// OUTPUT: 24
// OUTPUT: 14
// OUTPUT: 10
// OUTPUT: 13
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

__global__ void set(int *band, int value) { band[threadIdx.x] = value; }
void list_of_buffers() {
  const int count = 8;
  int **band = (int **)calloc(count, sizeof(int)), last;
  for (int i = 0; i < count; i++) cudaMalloc(&band[i], 4 * sizeof(int));
  for (int i = 0; i < count; i++) set<<<1, 4>>>(band[i], i);
  cudaMemcpy(&last, band[count - 1], sizeof last, cudaMemcpyDeviceToHost);
  printf("%d\n", last);
}

__global__ void mark(short **row) { row[threadIdx.x][threadIdx.x] = 11; }
void jagged_table(int n) {
  const size_t bytes = n * sizeof(short);
  short **rows = (short **)malloc(bytes), **table, last;
  for (int i = 0; i < n; i++) cudaMalloc(&rows[i], (i + 1) * sizeof(short));
  cudaMalloc(&table, bytes);
  cudaMemcpy(table, rows, n * sizeof(short), cudaMemcpyHostToDevice);
  mark<<<1, n>>>(table);
  cudaMemcpy(&last, rows[n - 1] + n - 1, sizeof last, cudaMemcpyDeviceToHost);
  printf("%d\n", last);
}

__global__ void step(float **from, float **to) { to[blockIdx.x][threadIdx.x] = 2 * from[blockIdx.x][threadIdx.x]; }
float **board(int n, int m) {
  float **rows = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) rows[i] = (float *)calloc(m, sizeof(float *));
  return rows;
}
void swapped_boards() {
  const int n = 3, m = 5;
  float **now = board(n, m), **next = board(n, m), **devNow, **devNext;
  now[2][4] = 3;
  cudaMalloc(&devNow, n * sizeof(float *));
  cudaMalloc(&devNext, n * sizeof(float *));
  for (int s = 0; s < 3; s++) {
    cudaMemcpy(devNow, now, n * sizeof(float *), cudaMemcpyHostToDevice);
    step<<<n, m>>>(devNow, devNext);
    cudaMemcpy(next, devNext, n * sizeof(float *), cudaMemcpyDeviceToHost);
    std::swap(now, next);
  }
  printf("%g\n", now[2][4]);
}

__global__ void warm(int **plate) { plate[blockIdx.x][threadIdx.x] += 7; }
void advance(int (*plate)[4]) {
  int **table;
  cudaMalloc(&table, 3 * 4 * sizeof(int));
  cudaMemcpy(table, plate, sizeof plate, cudaMemcpyHostToDevice);
  warm<<<3, 4>>>(table);
  cudaMemcpy(plate, table, sizeof plate, cudaMemcpyDeviceToHost);
}
void array_parameter() {
  int plate[3][4] = {};
  plate[2][3] = 7;
  advance(plate);
  printf("%d\n", plate[2][3]);
}

__global__ void cool(double **plate) { plate[blockIdx.x][threadIdx.x] = blockIdx.x * threadIdx.x; }
void table_over_array() {
  double plate[3][6], *rows[3], **table;
  for (int i = 0; i < 3; i++) cudaMalloc(&rows[i], 6 * sizeof(double));
  cudaMalloc(&table, sizeof rows);
  cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
  cool<<<3, 6>>>(table);
  cudaMemcpy(plate, table, 3 * sizeof(double *), cudaMemcpyDeviceToHost);
  printf("%g\n", plate[2][5]);
}

__global__ void bump(long **cell, int rows, int cols) {
  const int r = blockIdx.x, c = threadIdx.x;
  if (r < rows && c < cols) cell[r][c] += 10 * r + c;
}
void sized_by_vector(int rows, int cols) {
  std::vector<long> cells(rows * cols, 0);
  long **dev;
  cudaMalloc(&dev, sizeof(long) * cells.size());
  cudaMemcpy(dev, &cells[0], sizeof(long) * cells.size(), cudaMemcpyHostToDevice);
  bump<<<rows, cols>>>(dev, rows, cols);
  cudaMemcpy(&cells[0], dev, sizeof(long) * cells.size(), cudaMemcpyDeviceToHost);
  printf("%ld\n", cells.back());
}

int main() {
  list_of_buffers();
  jagged_table(9);
  swapped_boards();
  array_parameter();
  table_over_array();
  sized_by_vector(2, 4);
}

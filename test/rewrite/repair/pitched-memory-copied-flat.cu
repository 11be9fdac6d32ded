// Memory from cudaMallocPitch is set and copied as if its rows were packed.
// RUN: %repairs --original-fails %s
// DIAG-NOT: not repaired
// DIAG-NOT: other faults remain
// CHECK: cudaMemset2D(sum, pitch, 0, COLS * sizeof(float), ROWS)
// OUTPUT: 0 58
// OUTPUT: 1 27
#include <cstdio>
#include <cstdlib>
#include <vector>
#define ROWS 5
#define COLS 6

__global__ void add(float *sum, const float *part, size_t stride) {
  const size_t at = blockIdx.x * stride + threadIdx.x;
  sum[at] += 2 * part[at];
}
void two_arrays_of_one_pitch() {
  float grid[ROWS][COLS], *sum, *part;
  for (int i = 0; i < ROWS * COLS; i++) grid[i / COLS][i % COLS] = i;
  size_t pitch;
  cudaMallocPitch((void **)&sum, &pitch, COLS * sizeof(float), ROWS);
  cudaMallocPitch((void **)&part, &pitch, COLS * sizeof(float), ROWS);
  cudaMemset(sum, 0, ROWS * COLS * sizeof(float));
  cudaMemcpy(part, grid, sizeof grid, cudaMemcpyHostToDevice);
  add<<<ROWS, COLS>>>(sum, part, pitch / sizeof(float));
  cudaMemcpy(grid, sum, pitch * ROWS, cudaMemcpyDeviceToHost);
  printf("%g %g\n", grid[0][0], grid[ROWS - 1][COLS - 1]);
}

__device__ int *row_at(int *base, size_t pitch, int row) { return (int *)((char *)base + row * pitch); }
__global__ void age(int *trees, size_t pitch) { row_at(trees, pitch, blockIdx.x)[threadIdx.x] += blockIdx.x + 1; }
struct Orchard {
  int rows, cols, *dev;
  size_t pitch;
  Orchard(int rows, int cols) : rows(rows), cols(cols) { cudaMallocPitch(&dev, &pitch, cols * sizeof(int), rows); }
  void send(const std::vector<int> &from) { cudaMemcpy(dev, from.data(), rows * cols * sizeof(int), cudaMemcpyHostToDevice); }
  void fetch(int *to) { cudaMemcpyAsync(to, dev, sizeof(int) * cols * rows, cudaMemcpyDeviceToHost); }
};
void in_a_class(int rows, int cols) {
  Orchard orchard(rows, cols);
  std::vector<int> trees(rows * cols);
  for (int i = 0; i < rows * cols; i++) trees[i] = i;
  orchard.send(trees);
  age<<<rows, cols>>>(orchard.dev, orchard.pitch);
  orchard.fetch(trees.data());
  cudaDeviceSynchronize();
  printf("%d %d\n", trees.front(), trees.back());
}

int main() {
  two_arrays_of_one_pitch();
  in_a_class(4, 6);
}

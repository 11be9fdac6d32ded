#include "grid.h"

template <class T> __global__ void twice(T *flat) { flat[threadIdx.x] *= 2; }
__global__ void add(int **rows, const int *lengths) { rows[threadIdx.x][lengths[threadIdx.x] - 1] += lengths[threadIdx.x]; }

void double_on_gpu(Grid *grid) {
  const size_t line = grid->cols * sizeof(double);
  double *dev;
  cudaMalloc(&dev, grid->rows * line);
  for (int i = 0; i < grid->rows; i++) cudaMemcpy(dev + i * grid->cols, grid->cell[i], line, cudaMemcpyHostToDevice);
  twice<<<1, grid->rows * grid->cols>>>(dev);
  for (int i = 0; i < grid->rows; i++) cudaMemcpy(grid->cell[i], dev + i * grid->cols, line, cudaMemcpyDeviceToHost);
  cudaFree(dev);
}
void double_flat(float *dev, int count) { twice<<<1, count>>>(dev); }
void add_lengths(int **dev, const int *lengths, int count) { add<<<1, count>>>(dev, lengths); }

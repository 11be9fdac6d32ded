// Launches 1,024 threads, which leaves each of them 64 registers, from a kernel that has a prototype.
// RUN: %flattens %s
// CHECK: __global__ void __launch_bounds__(1024)
// OUTPUT: 7
#include <cstdio>

template <class T> __global__ void spread(T **grid, int columns);

int main() {
  const int rows = 1024, columns = 8;
  int **grid;
  cudaMallocManaged(&grid, rows * sizeof(int *));
  for (int i = 0; i < rows; i++)
    cudaMallocManaged(&grid[i], columns * sizeof(int));
  spread<<<1, rows>>>(grid, columns);
  cudaDeviceSynchronize();
  printf("%d\n", grid[rows - 1][columns - 1]);
}

template <class T> __global__ void spread(T **grid, int columns) {
  for (int j = 0; j < columns; j++)
    grid[threadIdx.x][j] = j;
}

// Swaps two host rows, adds 100 times the row number to each row on the GPU, and prints the matrix.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
#include <utility>
__global__ void addRowNumber(int **a) { a[blockIdx.x][threadIdx.x] += 100 * blockIdx.x; }
int main() {
  const int n = 4, m = 3;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  //later: std::swap(h[1], h[2]);
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  addRowNumber<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) printf("%d %d %d\n", h[i][0], h[i][1], h[i][2]);
}

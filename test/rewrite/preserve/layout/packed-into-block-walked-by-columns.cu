// Packs host rows by hand into the block under a table that threads walk by columns.
// RUN: %flattens %s
// OUTPUT: 1003 2599
#include <cstdio>
#include <cstdlib>

__global__ void raise(int **a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i][blockIdx.y] += 500;
}

int main() {
  const int n = 700, m = 101;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) {
    h[i] = (int *)malloc(m * sizeof(int));
    for (int j = 0; j < m; j++) h[i][j] = i + 9 * j - 6 * (j == 1);
  }
  int *data, **d, *starts[n];
  cudaMalloc(&data, n * m * sizeof(int));
  for (int i = 0; i < n; i++) starts[i] = data + i * m;
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, starts, n * sizeof(int *), cudaMemcpyHostToDevice);

  int *packed = (int *)malloc(n * m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) packed[i * m + j] = h[i][j];
  cudaMemcpy(data, packed, n * m * sizeof(int), cudaMemcpyHostToDevice);
  free(packed);
  for (int pass = 0; pass < 2; pass++) raise<<<dim3((n + 127) / 128, m), 128>>>(d, n);

  static int result[n][m];
  cudaMemcpy(result, data, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d %d\n", result[0][1], result[n - 1][m - 1]);
}

// A grid owns one device block and a row table over it. One thread sums each row, twice.
// RUN: %preserves %s
// OUTPUT: 0 256 65280
#include <cstdio>
#include <cstdlib>
const int N = 256, M = 256;
__global__ void rowSums(int **a, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, s = 0;
  for (int j = 0; j < M; j++) s += a[i][j];
  out[i] = s;
}
struct Grid {
  int *block, **table;
  void upload(const int *host) { cudaMemcpy(block, host, N * M * sizeof(int), cudaMemcpyHostToDevice); }
  void create(const int *host) {
    cudaMalloc(&block, N * M * sizeof(int));
    upload(host);
    int *rows[N];
    for (int i = 0; i < N; i++) rows[i] = block + i * M;
    cudaMalloc(&table, N * sizeof(int *));
    cudaMemcpy(table, rows, N * sizeof(int *), cudaMemcpyHostToDevice);
  }
};
int main() {
  static int host[N * M];
  for (int k = 0; k < N * M; k++) host[k] = k / M;
  Grid g;
  g.create(host);
  int *out, sums[N];
  cudaMalloc(&out, sizeof sums);
  for (int pass = 0; pass < 2; pass++) rowSums<<<N / 64, 64>>>(g.table, out);
  cudaMemcpy(sums, out, sizeof sums, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", sums[0], sums[1], sums[N - 1]);
}

// Sums the rows of a sparse float** in which absent rows are null and the last null entry ends the table.
// RUN: %preserves %s
#include <cstdio>
#include <vector>

__global__ void rowSums(float **a, int *sums, int rows, int cols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  const float *row = a[i];
  if (!row) {
    sums[i] = -1 - i;
    return;
  }
  float s = 0;
  for (int j = 0; j < cols; j++) s += row[j] * (j + 1);
  sums[i] = (int)s;
}

__global__ void leadingRows(float **a, int from, int *count) {
  int n = 0;
  while (a[from + n] != nullptr) n++;
  *count = n;
}

int main() {
  const int rows = 34, cols = 29;
  std::vector<float *> stage(rows + 1, nullptr);
  std::vector<float> line(cols);
  for (int i = 0; i < rows; i++) {
    if (i % 7 == 3) continue;
    for (int j = 0; j < cols; j++) line[j] = (i * 3 + j * j) % 41;
    cudaMalloc(&stage[i], cols * sizeof(float));
    cudaMemcpy(stage[i], line.data(), cols * sizeof(float), cudaMemcpyHostToDevice);
  }
  float **a;
  int *dSums;
  cudaMalloc(&a, (rows + 1) * sizeof(float *));
  cudaMemcpy(a, stage.data(), (rows + 1) * sizeof(float *), cudaMemcpyHostToDevice);
  cudaMalloc(&dSums, (rows + 2) * sizeof(int));

  rowSums<<<2, 32>>>(a, dSums, rows, cols);
  leadingRows<<<1, 1>>>(a, 4, dSums + rows);
  leadingRows<<<1, 1>>>(a, 32, dSums + rows + 1);

  int sums[rows + 2];
  cudaMemcpy(sums, dSums, sizeof(sums), cudaMemcpyDeviceToHost);
  long long total = 0;
  for (int i = 0; i < rows; i++) total += (long long)sums[i] * (i + 1);
  printf("total %lld\nruns %d %d\n", total, sums[rows], sums[rows + 1]);

  for (int i = 0; i < rows; i++) cudaFree(stage[i]);
  cudaFree(a);
  cudaFree(dSums);
  return 0;
}

// OUTPUT: total 4390916
// OUTPUT-NEXT: runs 6 2

// Allocates rows in OpenMP loops.
// RUN: %preserves %s -- -Xcompiler -fopenmp
// OUTPUT: sum 21230
// OUTPUT-NEXT: sum 21230
#include <cstdio>
#include <cstdlib>

// A parallel loop whose clauses list its variables fills, allocates and uploads each row; the GPU doubles them.
namespace clauses {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  int n = 8, m = 6, i, j;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  int **rows = (int **)malloc(n * sizeof(int *)), **d;
  size_t bytes = m * sizeof(int);
#pragma omp parallel for default(none) private(i, j) shared(h, rows, n, m, bytes)
  for (i = 0; i < n; i++) {
    for (j = 0; j < m; j++) h[i][j] = i * 10 + j;
    cudaMalloc(&rows[i], bytes);
    cudaMemcpy(rows[i], h[i], bytes, cudaMemcpyHostToDevice);
  }
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  twice<<<n, m>>>(d);
  for (i = 0; i < n; i++) cudaMemcpy(h[i], rows[i], bytes, cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

// Inside one parallel region, the threads share out the rows: each allocates and fills its own. The GPU doubles them.
namespace shared_loop {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 8, m = 6;
  int **h = (int **)malloc(n * sizeof(int *));
#pragma omp parallel num_threads(4)
  {
#pragma omp for
    for (int i = 0; i < n; i++) {
      h[i] = (int *)calloc(m, sizeof(int));
      for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
    }
  }
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

int main() {
  clauses::run();
  shared_loop::run();
}

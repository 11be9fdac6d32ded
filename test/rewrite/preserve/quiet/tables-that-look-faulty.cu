// Correct uses of tables that must draw no warning.
// RUN: %preserves %s
// OUTPUT: 1 35
// OUTPUT-NEXT: 2 70
// OUTPUT-NEXT: sum 4140
// OUTPUT-NEXT: sum 4140
#include <cstdio>
#include <cstdlib>

// One host matrix is contiguous and uploaded in one call; another has separate rows and receives the result. Both share a printer.
namespace shared_printer {
const int n = 4, m = 6;
void show(int **a) { printf("%d %d\n", a[0][1], a[n - 1][m - 1]); }
__global__ void twice(int *a) { a[threadIdx.x] *= 2; }
void run() {
  int **in = (int **)malloc(n * sizeof(int *));
  in[0] = (int *)malloc(n * m * sizeof(int));
  for (int i = 1; i < n; i++) in[i] = in[0] + i * m;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) in[i][j] = i * 10 + j;
  int **out = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) out[i] = (int *)calloc(m, sizeof(int));
  int *d;
  cudaMalloc(&d, n * m * sizeof(int));
  cudaMemcpy(d, in[0], n * m * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<1, n * m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(out[i], d + i * m, m * sizeof(int), cudaMemcpyDeviceToHost);
  show(in);
  show(out);
}
}

// Device rows; a debugging dump that reads them on the host is switched off.
namespace dead_dump {
const bool managed = false;
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<n, m>>>(d);
  if (managed) printf("%d\n", d_rows[0][0]);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

// Doubles managed rows through a table that is uploaded with cudaMemcpy2D.
namespace table_by_memcpy2d {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int *rows[n], **d;
  for (int i = 0; i < n; i++) cudaMallocManaged(&rows[i], m * sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) rows[i][j] = i * 10 + j;
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy2D(d, sizeof(int *), rows, sizeof(int *), sizeof(int *), n, cudaMemcpyHostToDevice);
  twice<<<n, m>>>(d);
  cudaDeviceSynchronize();
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)rows[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

int main() {
  shared_printer::run();
  dead_dump::run();
  table_by_memcpy2d::run();
}

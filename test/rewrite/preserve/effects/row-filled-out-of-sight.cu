// Fills each row just before its upload, by routes that do not name the array there.
// RUN: %preserves %s
// OUTPUT: sum 4140
// OUTPUT-NEXT: sum 4140
// OUTPUT-NEXT: sum 4140
// OUTPUT-NEXT: sum 4140
// OUTPUT-NEXT: sum 4140
#include <cstdio>
#include <cstdlib>
#include <functional>

// A scope guard fills a row when it ends; then the row is uploaded.
namespace destructor {
const int n = 4, m = 6;
struct RowWriter {
  int *row, base;
  ~RowWriter() { for (int j = 0; j < m; j++) row[j] = base + j; }
};
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) {
    { RowWriter w = {h[i], i * 10}; }
    cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  }
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

// Fills each row through a lambda that returns a reference, then uploads it.
namespace lambda_reference {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  auto cell = [&](int i, int j) -> int & { return h[i][j]; };
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) cell(i, j) = i * 10 + j;
    cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  }
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

// Fills each row of a matrix through operator(), uploads that row, doubles all on the GPU, prints a checksum.
namespace call_operator {
struct Matrix {
  int **rows;
  int &operator()(int i, int j) { return rows[i][j]; }
};
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  Matrix h;
  h.rows = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h.rows[i] = (int *)calloc(m, sizeof(int));
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) h(i, j) = i * 10 + j;
    cudaMemcpy(d_rows[i], h.rows[i], m * sizeof(int), cudaMemcpyHostToDevice);
  }
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h.rows[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h.rows[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

// Rows of big-endian ints are byte-swapped through an unsigned pointer, uploaded, and doubled.
namespace punned {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = (i * 10 + j) << 24;
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) {
    unsigned *words = (unsigned *)h[i];
    for (int j = 0; j < m; j++) words[j] = __builtin_bswap32(words[j]);
    cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  }
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

// A std::function produces each row just before it is uploaded; the GPU doubles the matrix.
namespace std_function {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  std::function<void(int)> produce = [&](int i) {
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  };
  for (int i = 0; i < n; i++) {
    produce(i);
    cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  }
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

int main() {
  destructor::run();
  lambda_reference::run();
  call_operator::run();
  punned::run();
  std_function::run();
}

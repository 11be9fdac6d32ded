// The rest of a copy loop reads the target, or sets the source or the size.
// RUN: %preserves %s
// OUTPUT: change 80
// OUTPUT-NEXT: 6
// OUTPUT-NEXT: 100
// OUTPUT-NEXT: sum 4140
#include <cstdio>
#include <cstdlib>

// Doubles a matrix on the GPU and, while downloading it, adds up how much each row's last element changed.
namespace getter {
static int last(int **a, int i, int m) { return a[i][m - 1]; }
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
  int change = 0;
  for (int i = 0; i < n; i++) {
    int before = last(h, i, m);
    cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
    change += last(h, i, m) - before;
  }
  printf("change %d\n", change);
}
}

// Writes a float2 marker into each row; its x is set for each row.
namespace vector_member {
__global__ void total(float2 **a, float *sum) { atomicAdd(sum, a[threadIdx.x][0].x); }
void run() {
  const int n = 4, m = 6;
  float2 **d_rows = (float2 **)malloc(n * sizeof(float2 *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(float2));
  cudaMalloc(&d, n * sizeof(float2 *));
  cudaMemcpy(d, d_rows, n * sizeof(float2 *), cudaMemcpyHostToDevice);
  float2 start = {0, 0};
  for (int i = 0; i < n; i++) {
    start.x = i;
    cudaMemcpy(d_rows[i], &start, sizeof start, cudaMemcpyHostToDevice);
  }
  float *sum;
  cudaMallocManaged(&sum, sizeof(float));
  *sum = 0;
  total<<<1, n>>>(d, sum);
  cudaDeviceSynchronize();
  printf("%g\n", *sum);
}
}

// One record is reused for every row: its id is set, and then it is uploaded as the row's header.
namespace record_member {
struct Record { int id, weight; };
__global__ void total(Record **a, int *sum) { atomicAdd(sum, a[threadIdx.x][0].id * a[threadIdx.x][0].weight); }
void run() {
  const int n = 4, m = 6;
  Record **d_rows = (Record **)malloc(n * sizeof(Record *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(Record));
  cudaMalloc(&d, n * sizeof(Record *));
  cudaMemcpy(d, d_rows, n * sizeof(Record *), cudaMemcpyHostToDevice);
  Record header = {0, 10};
  for (int i = 0; i < n; i++) {
    header.id = i + 1;
    cudaMemcpy(d_rows[i], &header, sizeof header, cudaMemcpyHostToDevice);
  }
  int *sum;
  cudaMallocManaged(&sum, sizeof(int));
  *sum = 0;
  total<<<1, n>>>(d, sum);
  cudaDeviceSynchronize();
  printf("%d\n", *sum);
}
}

// Each row's byte count is the low byte of a header word, taken by a narrow variable in the upload loop.
namespace narrowed_size {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run(int argc) {
  const int n = 4;
  int header = 0x0306 * argc;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(6, sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 6; j++) h[i][j] = i * 10 + j;
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], 6 * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) {
    unsigned char bytes = header * 4;
    cudaMemcpy(d_rows[i], h[i], bytes, cudaMemcpyHostToDevice);
  }
  twice<<<n, 6>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], 6 * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 6; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

int main(int argc, char **) {
  getter::run();
  vector_member::run();
  record_member::run();
  narrowed_size::run(argc);
}

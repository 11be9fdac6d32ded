// Gives only the first entries of a table new rows.
// RUN: %preserves %s
// OUTPUT: sum 3490
// OUTPUT-NEXT: sum 4140
#include <cstdio>
#include <cstdlib>

// Replaces the first two host rows with fresh zeroed ones, then doubles the whole matrix on the GPU.
namespace on_host {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6, stale = 2;
  int **h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  for (int i = 0; i < stale; i++) free(h[i]);
  for (int i = 0; i < stale; i++) h[i] = (int *)calloc(m, sizeof(int));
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

// Each round points the first k entries of a managed table at new rows; k shrinks.
namespace managed {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int **a;
  cudaMallocManaged(&a, n * sizeof(int *));
  for (int k = n; k > 0; k -= 2) {
    for (int i = 0; i < k; i++) cudaMallocManaged(&a[i], m * sizeof(int));
    for (int i = 0; i < k; i++)
      for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  }
  twice<<<n, m>>>(a);
  cudaDeviceSynchronize();
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)a[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}
}

int main() {
  on_host::run();
  managed::run();
}

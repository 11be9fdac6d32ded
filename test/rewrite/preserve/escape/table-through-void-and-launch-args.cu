// Passes one int** through a void* kernel parameter and another through the argument array of cudaLaunchKernel.
// RUN: %preserves %s
#include <cstdio>

enum { ROWS = 21, COLS = 55 };

__global__ void typed_fill(int **a, int seed) { a[blockIdx.x][threadIdx.x] = seed + blockIdx.x * 59 + threadIdx.x; }

__global__ void opaque_update(void *context) {
  int **a = static_cast<int **>(context);
  a[blockIdx.x][threadIdx.x] *= 1 + (blockIdx.x + threadIdx.x) % 3;
}

__global__ void affine(int scale, int **b, int shift) {
  int i = blockIdx.x, j = threadIdx.x;
  b[i][j] = b[i][j] * scale + shift * i + j;
}

static long long weigh(const int (&m)[ROWS][COLS]) {
  long long s = 0;
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLS; j++) s += (long long)m[i][j] * (i * COLS + j + 1);
  return s;
}

int main() {
  static int host[ROWS][COLS];

  int *a_rows[ROWS], **a;
  for (int i = 0; i < ROWS; i++) cudaMalloc(&a_rows[i], sizeof host[0]);
  cudaMalloc(&a, sizeof a_rows);
  cudaMemcpy(a, a_rows, sizeof a_rows, cudaMemcpyHostToDevice);
  typed_fill<<<ROWS, COLS>>>(a, 7);
  opaque_update<<<ROWS, COLS>>>(a);
  for (int i = 0; i < ROWS; i++) cudaMemcpy(host[i], a_rows[i], sizeof host[0], cudaMemcpyDeviceToHost);
  printf("void* %lld\n", weigh(host));

  int *b_rows[ROWS], **b;
  for (int i = 0; i < ROWS; i++) cudaMalloc(&b_rows[i], sizeof host[0]);
  for (int i = 0; i < ROWS; i++) cudaMemcpy(b_rows[i], host[i], sizeof host[0], cudaMemcpyHostToDevice);
  cudaMalloc(&b, sizeof b_rows);
  cudaMemcpy(b, b_rows, sizeof b_rows, cudaMemcpyHostToDevice);
  int scale = 3, shift = 11;
  void *args[] = {&scale, &b, &shift};
  cudaError_t status = cudaLaunchKernel((const void *)affine, dim3(ROWS), dim3(COLS), args, 0, 0);
  affine<<<ROWS, COLS>>>(2, b, 5);
  for (int i = 0; i < ROWS; i++) cudaMemcpy(host[i], b_rows[i], sizeof host[0], cudaMemcpyDeviceToHost);
  printf("args %lld, status %d\n", weigh(host), (int)status);

  for (int i = 0; i < ROWS; i++) {
    cudaFree(a_rows[i]);
    cudaFree(b_rows[i]);
  }
  cudaFree(a);
  cudaFree(b);
  return 0;
}

// OUTPUT: void* 1109543848
// OUTPUT-NEXT: args 6955350108, status 0

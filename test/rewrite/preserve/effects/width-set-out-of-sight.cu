// Sets the width of each row inside the loop that allocates it.
// RUN: %preserves %s
// OUTPUT: 0 2 4 6 8 10 12 14 16 18 20 22
// OUTPUT-NEXT: 0 3 6 9 12 15 18 21
// OUTPUT-NEXT: 0 4 8 12 16 20
// OUTPUT-NEXT: 0 5 10 15 20
// OUTPUT-NEXT: 0 0 0
// OUTPUT-NEXT: 1 1 1 1
// OUTPUT-NEXT: 2 2 2 2 2
// OUTPUT-NEXT: 3 3 3 3 3 3
#include <cstdio>
#include <cstdlib>
#include <functional>

// For each bucket a kernel counts its members in managed memory; the bucket's row is allocated to fit, then filled.
namespace kernel {
__global__ void count(int *len, int b) { if (threadIdx.x % (b + 2) == 0) atomicAdd(&len[b], 1); }
__global__ void fill(int **rows, const int *len) {
  int b = blockIdx.x;
  if (threadIdx.x < len[b]) rows[b][threadIdx.x] = threadIdx.x * (b + 2);
}
void run() {
  const int n = 4;
  int *len, **rows;
  cudaMallocManaged(&len, n * sizeof(int));
  for (int b = 0; b < n; b++) len[b] = 0;
  cudaMallocManaged(&rows, n * sizeof(int *));
  for (int b = 0; b < n; b++) {
    count<<<1, 24>>>(len, b);
    cudaDeviceSynchronize();
    cudaMallocManaged(&rows[b], len[b] * sizeof(int));
  }
  fill<<<n, 24>>>(rows, len);
  cudaDeviceSynchronize();
  for (int b = 0; b < n; b++) {
    for (int j = 0; j < len[b]; j++) printf("%d ", rows[b][j]);
    printf("\n");
  }
}
}

// Each row's length is read by a std::function just before the row is allocated.
namespace std_function {
__global__ void fill(int **rows, int len) { if (threadIdx.x < len + blockIdx.x) rows[blockIdx.x][threadIdx.x] = blockIdx.x; }
void run() {
  const int n = 4;
  int len = 2, **rows;
  std::function<void()> next = [&] { len++; };
  cudaMallocManaged(&rows, n * sizeof(int *));
  for (int i = 0; i < n; i++) {
    next();
    cudaMallocManaged(&rows[i], len * sizeof(int));
  }
  fill<<<n, 24>>>(rows, 3);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 3 + i; j++) printf("%d ", rows[i][j]);
    printf("\n");
  }
}
}

int main() {
  kernel::run();
  std_function::run();
}

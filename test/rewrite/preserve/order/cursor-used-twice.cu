// Carves rows out of a block a second time, from where the first time ended.
// RUN: %preserves %s
// OUTPUT: 2 50
// OUTPUT-NEXT: 12 112
#include <cstdio>
#include <cstdlib>

// Points a table at the next rows of a managed block and doubles them; a goto repeats the pass once.
namespace by_goto {
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
  const int n = 4, m = 6;
  int pass = 0, *block, *p, *rows[n], **d;
  cudaMallocManaged(&block, 2 * n * m * sizeof(int));
  for (int k = 0; k < 2 * n * m; k++) block[k] = k;
  cudaMalloc(&d, n * sizeof(int *));
  p = block;
again:
  for (int i = 0; i < n; i++) { rows[i] = p; p += m; }
  cudaMemcpy(d, rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  twice<<<n, m>>>(d);
  if (++pass < 2) goto again;
  cudaDeviceSynchronize();
  printf("%d %d\n", block[1], block[n * m + 1]);
}
}

// Two matrices are carved out of one managed arena by a helper with a static cursor.
namespace static_local {
int *arena;
int **carve(int n, int m) {
  static int *next = arena;
  int **t;
  cudaMallocManaged(&t, n * sizeof(int *));
  for (int i = 0; i < n; i++) {
    t[i] = next;
    next += m;
  }
  return t;
}
__global__ void step(int **a, int **b) { b[blockIdx.x][threadIdx.x] = a[blockIdx.x][threadIdx.x] + 100; }
void run() {
  const int n = 4, m = 6;
  cudaMallocManaged(&arena, 2 * n * m * sizeof(int));
  int **a = carve(n, m), **b = carve(n, m);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i * 10 + j;
  step<<<n, m>>>(a, b);
  cudaDeviceSynchronize();
  printf("%d %d\n", a[1][2], b[1][2]);
}
}

int main() {
  by_goto::run();
  static_local::run();
}

// Hands each host row to code that frees it.
// RUN: %preserves %s
// OUTPUT: 10
// OUTPUT-NEXT: 30
// OUTPUT-NEXT: 50
// OUTPUT-NEXT: 70
// OUTPUT-NEXT: 10
// OUTPUT-NEXT: 30
// OUTPUT-NEXT: 50
// OUTPUT-NEXT: 70
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <queue>

// Result rows go into a queue; the consumer prints and frees each.
namespace consumer {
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
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  std::queue<int *> done;
  for (int i = 0; i < n; i++) done.push(h[i]);
  free(h);
  for (; !done.empty(); done.pop()) {
    printf("%d\n", done.front()[m - 1]);
    free(done.front());
  }
}
}

// Each result row is handed to a writer thread, which prints it and frees it.
namespace writer_thread {
const int n = 4, m = 6;
void *writer(void *row) {
  printf("%d\n", ((int *)row)[m - 1]);
  free(row);
  return NULL;
}
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
void run() {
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
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) {
    pthread_t t;
    pthread_create(&t, NULL, writer, h[i]);
    pthread_join(t, NULL);
  }
  free(h);
}
}

int main() {
  consumer::run();
  writer_thread::run();
}

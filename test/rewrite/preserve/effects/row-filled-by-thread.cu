// One loader thread fills each row. A row is uploaded as soon as its loader has ended.
// RUN: %preserves %s
// OUTPUT: sum 4140
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <unistd.h>
const int n = 4, m = 6;
int **h;
void *load(void *arg) {
  long i = (long)arg;
  usleep(100000); // reads a file
  for (int j = 0; j < m; j++) h[i][j] = i * 10 + j;
  return NULL;
}
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
int main() {
  h = (int **)malloc(n * sizeof(int *));
  for (int i = 0; i < n; i++) h[i] = (int *)calloc(m, sizeof(int));
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], m * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  pthread_t loaders[n];
  for (long i = 0; i < n; i++) pthread_create(&loaders[i], NULL, load, (void *)i);
  for (int i = 0; i < n; i++) {
    pthread_join(loaders[i], NULL);
    cudaMemcpy(d_rows[i], h[i], m * sizeof(int), cudaMemcpyHostToDevice);
  }
  twice<<<n, m>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], m * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}

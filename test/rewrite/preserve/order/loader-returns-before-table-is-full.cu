// Reads up to MAX rows, allocating each as it comes; the input ends after three.
// RUN: %preserves %s
// OUTPUT: sum 1920
#include <cstdio>
#include <cstdlib>
__global__ void twice(int **a) { a[blockIdx.x][threadIdx.x] *= 2; }
const int MAX = 1 << 20, m = 1 << 20;
int load(int **&h) {
  h = (int **)malloc(MAX * sizeof(int *));
  for (int i = 0; i < MAX; i++) {
    if (i == 3) return i; // end of input
    h[i] = (int *)malloc(m * sizeof(int));
    if (!h[i]) { puts("out of memory"); exit(1); }
    for (int j = 0; j < 6; j++) h[i][j] = i * 10 + j;
  }
  return MAX;
}
int main() {
  int **h;
  const int n = load(h);
  int **d_rows = (int **)malloc(n * sizeof(int *)), **d;
  for (int i = 0; i < n; i++) cudaMalloc(&d_rows[i], 6 * sizeof(int));
  cudaMalloc(&d, n * sizeof(int *));
  cudaMemcpy(d, d_rows, n * sizeof(int *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaMemcpy(d_rows[i], h[i], 6 * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<n, 6>>>(d);
  for (int i = 0; i < n; i++) cudaMemcpy(h[i], d_rows[i], 6 * sizeof(int), cudaMemcpyDeviceToHost);
  long sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 6; j++) sum += (long)h[i][j] * (i % 7 + j % 5 + 1);
  printf("sum %ld\n", sum);
}

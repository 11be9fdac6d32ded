// Takes the start of the data in the declaration that allocates.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int **onHost(int n, int m) {
  int **t = (int **)malloc(n * sizeof(int *) + n * m * sizeof(int)), *data = (int *)(t + n);
  for (int i = 0; i < n; i++) t[i] = data + i * m;
  for (int i = 0; i < n * m; i++) data[i] = i;
  return t;
}
int **managed(int n, int m) {
  int **t;
  cudaMallocManaged(&t, n * sizeof(int *) + n * m * sizeof(int));
  for (int i = 0; i < n; i++) t[i] = (int *)(t + n) + i * m;
  return t;
}
void show(int **t, int n, int m) { for (int i = 0; i < n; i++) printf("%d ", m ? t[i][m - 1] : 0); puts(""); }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **h = onHost(n, m), **a = managed(n, m);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  show(h, n, m); show(a, n, m);
  free(h); cudaFree(a);
}

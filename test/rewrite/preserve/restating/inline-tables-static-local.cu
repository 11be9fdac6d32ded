// Allocates once, in the initializer of a static local.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int **onHost(int n, int m) {
  static int **t = (int **)malloc(n * sizeof(int *) + n * m * sizeof(int));
  int *data = (int *)(t + n);
  static bool first = true;
  for (int i = 0; i < n; i++) t[i] = data + i * m;
  for (int i = 0; i < n * m; i++) data[i] = first ? i : data[i] + 1;
  first = false;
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
  show(onHost(n, m), n, m);
}

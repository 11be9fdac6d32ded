// Fills its table by a kernel that also counts through a reference.
// RUN: %preserves %s
#include <cstdio>
#include <cstdlib>
__global__ void link(int **t, int n, int m, int *count) {
  int &linked = *count;
  for (int i = 0; i < n; i++) { t[i] = (int *)(t + n) + i * m; linked++; }
}
__global__ void k(int **a) { a[blockIdx.x][threadIdx.x] += 10 * blockIdx.x + threadIdx.x; }
int main(int argc, char **) {
  int n = argc + 3, m = 6;
  int **a, *c;
  cudaMallocManaged(&c, 4); *c = 0;
  cudaMallocManaged(&a, n * sizeof(int *) + n * m * sizeof(int));
  link<<<1, 1>>>(a, n, m, c);
  k<<<n, m>>>(a);
  cudaDeviceSynchronize();
  for (int r = 0; r < n; r++) printf("%d,%d ", a[r][0], a[r][m - 1]);
  puts("");
  printf("%d\n", *c);
}

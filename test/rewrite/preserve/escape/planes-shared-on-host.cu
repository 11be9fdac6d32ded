// Links two volumes on the host to the same table of planes.
// RUN: %preserves %s
#include <cstdio>
__global__ void k(int ***a) { a[1][1][1] = 7; }
int main() {
  const int n = 2, m = 3, p = 4;
  int ***a, ***b, **planes, *first, *second;
  cudaMallocManaged(&first, n * m * p * sizeof(int));
  cudaMallocManaged(&second, n * m * p * sizeof(int));
  cudaMallocManaged(&planes, n * m * sizeof(int *));
  cudaMallocManaged(&a, n * sizeof(int **));
  cudaMallocManaged(&b, n * sizeof(int **));
  for (int i = 0; i < n; i++) {
    a[i] = planes + i * m;
    for (int j = 0; j < m; j++) a[i][j] = first + (i * m + j) * p;
  }
  for (int i = 0; i < n; i++) {
    b[i] = planes + i * m;
    for (int j = 0; j < m; j++) b[i][j] = second + (i * m + j) * p;
  }
  first[17] = second[17] = 0;
  k<<<1, 1>>>(a);
  cudaDeviceSynchronize();
  printf("%d %d\n", first[17], second[17]);
}

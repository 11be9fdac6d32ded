// Rows that do-while loops and lambdas allocate.
// RUN: %flattens %s
#include <cstdio>
#include <cstdlib>

namespace do_loops {
__global__ void k(int **a, int r0, int r1, int c0, int c1) {
  for (int i = r0; i <= r1; i++)
    for (int j = c0; j <= c1; j++)
      a[i][j] = a[i][j] * 3 + i * 100 + j;
}
void use(int **a, int r0, int r1, int c0, int c1) {
  for (int i = r0; i <= r1; i++)
    for (int j = c0; j <= c1; j++)
      a[i][j] = i * 7 + j;
  k<<<1, 1>>>(a, r0, r1, c0, c1);
  cudaDeviceSynchronize();
  long s = 0;
  for (int i = r0; i <= r1; i++)
    for (int j = c0; j <= c1; j++)
      s = s * 3 % 1000003 + a[i][j];
  printf("%ld\n", s);
}
void run(int c) {
  int n = 2 + c, m = 4, **t;
  cudaMallocManaged(&t, n * sizeof(int *));
  int i = 0;
  do {
    cudaMallocManaged(&t[i], m * sizeof(int));
  } while (++i < n);
  use(t, 0, n - 1, 0, m - 1);
  i = 0;
  do {
    cudaFree(t[i]);
    i++;
  } while (i < n);
  cudaFree(t);
}
} // namespace do_loops

namespace lambdas {
__global__ void k(int **a, int r0, int r1, int c0, int c1) {
  for (int i = r0; i <= r1; i++)
    for (int j = c0; j <= c1; j++)
      a[i][j] = a[i][j] * 3 + i * 100 + j;
}
void use(int **a, int r0, int r1, int c0, int c1) {
  for (int i = r0; i <= r1; i++)
    for (int j = c0; j <= c1; j++)
      a[i][j] = i * 7 + j;
  k<<<1, 1>>>(a, r0, r1, c0, c1);
  cudaDeviceSynchronize();
  long s = 0;
  for (int i = r0; i <= r1; i++)
    for (int j = c0; j <= c1; j++)
      s = s * 3 % 1000003 + a[i][j];
  printf("%ld\n", s);
}
void run(int) {
  int n = 3, m = 4;
  auto mk = [&]() {
    int **t;
    cudaMallocManaged(&t, n * sizeof(int *));
    for (int i = 0; i < n; i++)
      cudaMallocManaged(&t[i], m * sizeof(int));
    return t;
  };
  auto mk2 = [](int **&t, int r, int c) {
    cudaMallocManaged(&t, r * sizeof(int *));
    for (int i = 0; i < r; i++)
      cudaMallocManaged(&t[i], c * sizeof(int));
  };
  auto mk3 = [](int r, int c) -> int ** {
    int **t;
    cudaMallocManaged(&t, r * sizeof(int *));
    for (int i = 0; i < r; i++)
      cudaMallocManaged(&t[i], c * sizeof(int));
    return t;
  };
  int **a = mk(), **b, **c = mk3(n, m);
  mk2(b, n, m);
  use(a, 0, n - 1, 0, m - 1);
  use(b, 0, n - 1, 0, m - 1);
  use(c, 0, n - 1, 0, m - 1);
}
} // namespace lambdas

int main(int argc, char **) {
  do_loops::run(argc);
  lambdas::run(argc);
}

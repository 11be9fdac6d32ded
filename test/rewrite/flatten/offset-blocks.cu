// Tables over one block, whose entries are offset, derived from each other or linked in any order.
// RUN: %flattens %s --also-with=-DFLATTEN_CHECK_BOUNDS
#include <cstdio>
#include <cstdlib>

namespace offsets_in_the_address {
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
  int n = 4, m = 5, *b, **u, **v;
  cudaMallocManaged(&b, (n + 2) * (m + 2) * sizeof(int));
  cudaMallocManaged(&u, (n + 2) * sizeof(int *));
  u++;
  for (int i = -1; i <= n; i++)
    u[i] = b + (i + 1) * (m + 2) + 1;
  use(u, -1, n, -1, m);
  cudaMallocManaged(&v, (n + 1) * sizeof(int *));
  for (int i = 1; i <= n; i++)
    v[i] = &b[(i - 1) * m] - 1;
  use(v, 1, n, 1, m);
  printf("%d\n", b[3]);
  cudaFree(u - 1);
  cudaFree(v);
  cudaFree(b);
}
} // namespace offsets_in_the_address

namespace returned_from_its_second_entry {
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
int **mk(int n, int m) {
  int **b;
  cudaMallocManaged(&b, (n + 2) * sizeof(int *));
  int *d;
  cudaMallocManaged(&d, (n + 2) * (m + 2) * sizeof(int));
  for (int i = 0; i < n + 2; i++)
    b[i] = d + i * (m + 2) + 1;
  return &b[1];
}
void run(int) {
  int **a = mk(3, 4);
  use(a, -1, 3, -1, 4);
  cudaFree(a[-1] - 1);
  cudaFree(&a[-1]);
  printf("%d\n", cudaGetLastError());
}
} // namespace returned_from_its_second_entry

namespace bounds_in_three_dimensions {
__global__ void k(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = a[i][j][l] * 3 + i * 100 + j * 10 + l;
}
void use(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = i * 7 + j + l * 5;
  k<<<1, 1>>>(a, lo, x, y, z);
  cudaDeviceSynchronize();
  long s = 0;
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        s = s * 3 % 1000003 + a[i][j][l];
  printf("%ld\n", s);
}
#define NR_END 1
int ***t3(long nrl, long nrh, long ncl, long nch, long ndl, long ndh) {
  long i, j, nrow = nrh - nrl + 1, ncol = nch - ncl + 1, ndep = ndh - ndl + 1;
  int ***t;
  cudaMallocManaged(&t, (size_t)((nrow + NR_END) * sizeof(int **)));
  if (!t)
    exit(1);
  t += NR_END;
  t -= nrl;
  cudaMallocManaged(&t[nrl], (size_t)((nrow * ncol + NR_END) * sizeof(int *)));
  if (!t[nrl])
    exit(1);
  t[nrl] += NR_END;
  t[nrl] -= ncl;
  cudaMallocManaged(&t[nrl][ncl], (size_t)((nrow * ncol * ndep + NR_END) * sizeof(int)));
  if (!t[nrl][ncl])
    exit(1);
  t[nrl][ncl] += NR_END;
  t[nrl][ncl] -= ndl;
  for (j = ncl + 1; j <= nch; j++)
    t[nrl][j] = t[nrl][j - 1] + ndep;
  for (i = nrl + 1; i <= nrh; i++) {
    t[i] = t[i - 1] + ncol;
    t[i][ncl] = t[i - 1][ncl] + ncol * ndep;
    for (j = ncl + 1; j <= nch; j++)
      t[i][j] = t[i][j - 1] + ndep;
  }
  return t;
}
void f3(int ***t, long nrl, long ncl, long ndl) {
  cudaFree(t[nrl][ncl] + ndl - NR_END);
  cudaFree(t[nrl] + ncl - NR_END);
  cudaFree(t + nrl - NR_END);
}
void run(int) {
  int ***a = t3(-1, 2, -1, 3, -1, 4);
  use(a, -1, 2, 3, 4);
  f3(a, -1, -1, -1);
  printf("%d\n", cudaGetLastError());
}
} // namespace bounds_in_three_dimensions

namespace from_the_first_entry {
__global__ void k(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = a[i][j][l] * 3 + i * 100 + j * 10 + l;
}
void use(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = i * 7 + j + l * 5;
  k<<<1, 1>>>(a, lo, x, y, z);
  cudaDeviceSynchronize();
  long s = 0;
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        s = s * 3 % 1000003 + a[i][j][l];
  printf("%ld\n", s);
}
void run(int) {
  int x = 2, y = 3, z = 4, ***a;
  cudaMallocManaged(&a, x * sizeof(int **));
  cudaMallocManaged(&a[0], x * y * sizeof(int *));
  cudaMallocManaged(&a[0][0], x * y * z * sizeof(int));
  for (int i = 0; i < x; i++) {
    a[i] = a[0] + i * y;
    for (int j = 0; j < y; j++)
      a[i][j] = a[0][0] + (i * y + j) * z;
  }
  use(a, 0, x - 1, y - 1, z - 1);
  cudaFree(a[0][0]);
  cudaFree(a[0]);
  cudaFree(a);
}
} // namespace from_the_first_entry

namespace two_levels_in_one_loop {
__global__ void k(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = a[i][j][l] * 3 + i * 100 + j * 10 + l;
}
void use(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = i * 7 + j + l * 5;
  k<<<1, 1>>>(a, lo, x, y, z);
  cudaDeviceSynchronize();
  long s = 0;
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        s = s * 3 % 1000003 + a[i][j][l];
  printf("%ld\n", s);
}
void run(int) {
  int x = 2, y = 3, z = 4, ***p, **r, *c;
  cudaMallocManaged(&p, x * sizeof(int **));
  cudaMallocManaged(&r, x * y * sizeof(int *));
  cudaMallocManaged(&c, x * y * z * sizeof(int));
  for (int i = 0; i < x; i++) {
    p[i] = r + i * y;
    for (int j = 0; j < y; j++)
      r[i * y + j] = c + (i * y + j) * z;
  }
  use(p, 0, x - 1, y - 1, z - 1);
}
} // namespace two_levels_in_one_loop

namespace planes_before_their_rows {
__global__ void k(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = a[i][j][l] * 3 + i * 100 + j * 10 + l;
}
void use(int ***a, int lo, int x, int y, int z) {
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        a[i][j][l] = i * 7 + j + l * 5;
  k<<<1, 1>>>(a, lo, x, y, z);
  cudaDeviceSynchronize();
  long s = 0;
  for (int i = lo; i <= x; i++)
    for (int j = lo; j <= y; j++)
      for (int l = lo; l <= z; l++)
        s = s * 3 % 1000003 + a[i][j][l];
  printf("%ld\n", s);
}
void run(int) {
  int x = 2, y = 3, z = 4, ***p, **r, *c;
  cudaMallocManaged(&p, x * sizeof(int **));
  cudaMallocManaged(&r, x * y * sizeof(int *));
  cudaMallocManaged(&c, x * y * z * sizeof(int));
  for (int i = 0; i < x; i++)
    p[i] = r + i * y;
  for (int j = 0; j < x * y; j++)
    r[j] = c + j * z;
  use(p, 0, x - 1, y - 1, z - 1);
}
} // namespace planes_before_their_rows

int main(int argc, char **) {
  offsets_in_the_address::run(argc);
  returned_from_its_second_entry::run(argc);
  bounds_in_three_dimensions::run(argc);
  from_the_first_entry::run(argc);
  two_levels_in_one_loop::run(argc);
  planes_before_their_rows::run(argc);
}

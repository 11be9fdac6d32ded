// Rows that are allocated one by one, with halo cells or lower bounds.
// RUN: %flattens %s --also-with=-DFLATTEN_CHECK_BOUNDS
#include <cstdio>
#include <cstdlib>

namespace shifted_in_the_store {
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
#define H 2
void run(int c) {
  unsigned n = 3 + c, m = 5;
  int **u;
  cudaMallocManaged(&u, (n + 2 * H) * sizeof(int *));
  for (unsigned i = 0; i < n + 2 * H; i++) {
    int *p;
    cudaMallocManaged(&p, (m + 2 * H) * sizeof(int));
    u[i] = p + H;
  }
  u += H;
  use(u, -H, n + H - 1, -H, m + H - 1);
  for (int i = -H; i < (int)n + H; i++)
    cudaFree(&u[i][-H]);
  cudaFree(u - H);
}
} // namespace shifted_in_the_store

namespace shifted_by_a_second_loop {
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
int **mk(int n, int m, int h) {
  int **u;
  cudaMallocManaged(&u, (n + 2 * h) * sizeof(int *));
  u = u + h;
  for (int i = -h; i < n + h; i++)
    cudaMallocManaged(&u[i], (m + 2 * h) * sizeof(int));
  for (int i = -h; i < n + h; i++)
    u[i] = u[i] + h;
  return u;
}
void run(int) {
  int **a = mk(3, 4, 1), **b = mk(2, 2, 3);
  use(a, -1, 3, -1, 4);
  use(b, -3, 4, -3, 4);
}
} // namespace shifted_by_a_second_loop

namespace lower_and_upper_bounds {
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
int **mk(int rl, int rh, int cl, int ch) {
  int **m;
  cudaMallocManaged(&m, (rh - rl + 1) * sizeof(int *));
  m -= rl;
  for (int i = rl; i <= rh; i++) {
    cudaMallocManaged(&m[i], (ch - cl + 1) * sizeof(int));
    cudaMemset(m[i], 0, (ch - cl + 1) * sizeof(int));
    m[i] -= cl;
  }
  cudaDeviceSynchronize();
  return m;
}
void rel(int **m, int rl, int rh, int cl) {
  for (int i = rh; i >= rl; i--)
    cudaFree(m[i] + cl);
  cudaFree(m + rl);
}
void run(int) {
  int **a = mk(5, 8, -2, 4);
  use(a, 5, 8, -2, 4);
  rel(a, 5, 8, -2);
  printf("%d\n", cudaGetLastError());
}
} // namespace lower_and_upper_bounds

namespace halo_in_three_dimensions {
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
  int x = 2, y = 3, z = 4, ***u;
  cudaMallocManaged(&u, (x + 2) * sizeof(int **));
  u += 1;
  for (int i = -1; i <= x; i++) {
    cudaMallocManaged(&u[i], (y + 2) * sizeof(int *));
    u[i] += 1;
    for (int j = -1; j <= y; j++) {
      cudaMallocManaged(&u[i][j], (z + 2) * sizeof(int));
      u[i][j] += 1;
    }
  }
  use(u, -1, x, y, z);
  for (int i = -1; i <= x; i++) {
    for (int j = -1; j <= y; j++)
      cudaFree(u[i][j] - 1);
    cudaFree(u[i] - 1);
  }
  cudaFree(u - 1);
  printf("%d\n", cudaGetLastError());
}
} // namespace halo_in_three_dimensions

namespace shifted_back_to_be_freed {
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
  int n = 3, m = 4, **u;
  cudaMallocManaged(&u, (n + 2) * sizeof(int *));
  u++;
  for (int i = -1; i <= n; i++) {
    cudaMallocManaged(&u[i], (m + 2) * sizeof(int));
    ++u[i];
  }
  use(u, -1, n, -1, m);
  for (int i = -1; i <= n; i++) {
    u[i] -= 1;
    cudaFree(u[i]);
  }
  u--;
  cudaFree(u);
}
} // namespace shifted_back_to_be_freed

namespace uploaded_from_one {
__global__ void k(int **a, int n, int m) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      a[i][j] += i * j;
}
void run(int) {
  const int n = 3, m = 4;
  int h[n][m] = {{1, 2}, {3}, {4, 5, 6}}, **d, **rows = new int *[n] - 1;
  for (int i = 1; i <= n; i++) {
    cudaMalloc(&rows[i], m * sizeof(int));
    cudaMemcpy(rows[i], h[i - 1], m * sizeof(int), cudaMemcpyHostToDevice);
    rows[i]--;
  }
  cudaMalloc(&d, (n + 1) * sizeof(int *));
  cudaMemcpy(d + 1, rows + 1, n * sizeof(int *), cudaMemcpyHostToDevice);
  k<<<1, 1>>>(d, n, m);
  for (int i = 1; i <= n; i++)
    cudaMemcpy(h[i - 1], rows[i] + 1, m * sizeof(int), cudaMemcpyDeviceToHost);
  for (auto &r : h)
    for (int v : r)
      printf("%d ", v);
  for (int i = 1; i <= n; i++)
    cudaFree(rows[i] + 1);
  delete[] (rows + 1);
  cudaFree(d);
  printf("%d\n", cudaGetLastError());
}
} // namespace uploaded_from_one

int main(int argc, char **) {
  shifted_in_the_store::run(argc);
  shifted_by_a_second_loop::run(argc);
  lower_and_upper_bounds::run(argc);
  halo_in_three_dimensions::run(argc);
  shifted_back_to_be_freed::run(argc);
  uploaded_from_one::run(argc);
}

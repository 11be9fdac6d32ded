// Rows that pass through a scratch buffer: from 1, with counters and cursors, and in helpers.
// RUN: %preserves %s
// REPORT-NOT: unchanged
// CHECK-NOT: cudaMemcpy(
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

__global__ void number(int *flat) { flat[threadIdx.x] = 2 * flat[threadIdx.x] + threadIdx.x; }

#define FILLED(name, rows, cols)                                       \
  std::vector<std::vector<int>> name(rows, std::vector<int>(cols));    \
  for (int i = 0; i < rows; i++)                                       \
    for (int j = 0; j < cols; j++) name[i][j] = 7 * i + j * j

void print(const std::vector<std::vector<int>> &rows) {
  long sum = 0, place = 0;
  for (const auto &row : rows)
    for (int value : row) sum += ++place * value;
  printf("%ld\n", sum);
}

void interior(int n, int m, int *dev) {
  FILLED(a, n + 2, m + 2);
  int *flat = new int[n * m];
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) flat[(i - 1) * m + j - 1] = a[i][j];
  cudaMemcpy(dev, flat, sizeof(int) * n * m, cudaMemcpyHostToDevice);
  number<<<1, n * m>>>(dev);
  cudaMemcpy(flat, dev, sizeof(int) * n * m, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      const int at = j + m * i;
      a[i + 1][j + 1] = flat[at];
    }
  delete[] flat;
  print(a);
}

void cursors(int n, int m, int *dev) {
  FILLED(b, n, m);
  std::vector<int> flat(n * m);
  int *out = flat.data();
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) *out++ = b[i][j];
  cudaMemcpy(dev, flat.data(), flat.size() * sizeof(int), cudaMemcpyHostToDevice);
  number<<<1, n * m>>>(dev);
  cudaMemcpy(&flat[0], dev, flat.size() * sizeof(int), cudaMemcpyDeviceToHost);
  size_t at = 0;
  for (int i = 0; i < n; i++) {
    memcpy(b[i].data(), &flat[at], m * sizeof(int));
    at += m;
  }
  print(b);
}

static void pack(int *to, const std::vector<std::vector<int>> &from, int rows, int cols) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) *to++ = from[i][j];
}
static void unpack(std::vector<std::vector<int>> &to, const int *from, int rows, int cols) {
  int k = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++, k++) to[i][j] = from[k];
}
static int *packed(const std::vector<std::vector<int>> &from, int rows, int cols) {
  int *flat = (int *)malloc(rows * cols * sizeof(int));
  for (int i = 0; i < rows; i++) memcpy(flat + i * cols, from[i].data(), cols * sizeof(int));
  return flat;
}

void helpers(int n, int m, int *dev) {
  FILLED(c, n, m);
  FILLED(d, m, n);
  const size_t bytes = n * m * sizeof(int);
  int *flat = (int *)malloc(bytes);
  pack(flat, c, n, m);
  cudaMemcpy(dev, flat, bytes, cudaMemcpyHostToDevice);
  number<<<1, n * m>>>(dev);
  cudaMemcpy(flat, dev, bytes, cudaMemcpyDeviceToHost);
  unpack(d, flat, m, n);
  int *again = packed(d, m, n);
  cudaMemcpy(dev, again, bytes, cudaMemcpyHostToDevice);
  free(again);
  number<<<1, n * m>>>(dev);
  cudaMemcpy(flat, dev, bytes, cudaMemcpyDeviceToHost);
  unpack(c, flat, n, m);
  free(flat);
  print(c);
}

void range_loops(int n, int m, int *dev) {
  std::vector<std::vector<int>> e(n, std::vector<int>(m, 3));
  e[1][2] = 8;
  int *flat = new int[n * m], k = 0;
  for (const auto &row : e)
    for (int value : row) flat[k++] = value;
  cudaMemcpy(dev, flat, n * m * sizeof(int), cudaMemcpyHostToDevice);
  number<<<1, n * m>>>(dev);
  cudaMemcpy(flat, dev, n * m * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0, at = 0; i < n; i++)
    for (int j = 0; j < m; j++, at++) e[i][j] = flat[at];
  delete[] flat;
  printf("%d %d\n", e[1][2], e[n - 1][m - 1]);
}

int main(int argc, char **) {
  int *dev;
  cudaMalloc(&dev, 1000 * sizeof(int));
  interior(argc + 2, 5, dev);
  cursors(argc + 3, 6, dev);
  helpers(argc + 4, 7, dev);
  range_loops(argc + 2, 4, dev);
}

// Loops and helpers that look like packing, but whose buffer, order or counter matters.
// RUN: %preserves --also-with=-DSTRIDE=6 %s
#include <cstdio>
#include <vector>
using Rows = std::vector<std::vector<int>>;
#ifndef STRIDE
#define STRIDE 4
#endif
const int n = 3, m = 4;
int *dev;

void fill(Rows &rows) {
  int next = 0;
  for (size_t i = 0; i < rows.size(); i++)
    for (size_t j = 0; j < rows[i].size(); j++) rows[i][j] = ++next;
}
void show(int count = n * m) {
  int back[32];
  cudaMemcpy(back, dev, count * sizeof(int), cudaMemcpyDeviceToHost);
  for (int k = 0; k < count; k++) printf("%d ", back[k]);
  puts("");
}

int calls;
void pack_and_count(const Rows &from, int *to, int rows, int cols) {
  calls++;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) to[i * cols + j] = from[i][j];
}
void pack_transposed(const Rows &from, int *to, int rows, int cols) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) to[j * rows + i] = from[i][j];
}
void pack_with_stride(const Rows &from, int *to, int rows, int cols, int stride) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) to[i * stride + j] = from[i][j];
}
void unpack_into_copy(Rows to, const int *from, int rows, int cols) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) to[i][j] = from[i * cols + j];
}
void helpers() {
  Rows a(n, std::vector<int>(m));
  fill(a);
  int first[n * m], second[n * m], third[n * m] = {}, fourth[n * m], fifth[n * m];
  pack_and_count(a, first, n, m);
  cudaMemcpy(dev, first, n * m * sizeof(int), cudaMemcpyHostToDevice);
  printf("%d\n", calls);
  pack_transposed(a, second, n, m);
  cudaMemcpy(dev, second, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
  pack_with_stride(a, third, n, m, m - 1);
  cudaMemcpy(dev, third, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
  cudaMemcpy(fourth, dev, n * m * sizeof(int), cudaMemcpyDeviceToHost);
  unpack_into_copy(a, fourth, n, m);
  pack_with_stride(a, fifth, n, m, m);
  a[1][1] = -1;
  cudaMemcpy(dev, fifth, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
}

void other_constant() {
  Rows a(n, std::vector<int>(m));
  fill(a);
  int flat[32] = {};
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) flat[i * STRIDE + j] = a[i][j];
  cudaMemcpy(dev, flat, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
}

void counters() {
  Rows a(n, std::vector<int>(m));
  fill(a);
  int first[n * m], second[32] = {}, third[n * m], k = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) first[k++] = a[i][j];
  cudaMemcpy(dev, first, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show(k);
  for (int i = 0, at = 0; i < n; i++, at++)
    for (int j = 0; j < m; j++) second[at] = a[i][j];
  cudaMemcpy(dev, second, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
  int *to = third;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) *to++ = a[i][j];
  cudaMemcpy(dev, third, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
}

void row_that_shrank() {
  Rows a(n, std::vector<int>(m, 5));
  for (auto &row : a) row.pop_back();
  int flat[n * m] = {}, k = 0;
  for (const auto &row : a)
    for (int value : row) flat[k++] = value;
  cudaMemcpy(dev, flat, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
}

void unpacked_into_copies() {
  Rows a(n, std::vector<int>(m, 9));
  int flat[n * m], k = 0;
  cudaMemcpy(flat, dev, sizeof flat, cudaMemcpyDeviceToHost);
  for (auto row : a)
    for (int &value : row) value = flat[k++];
  printf("%d\n", a[0][0]);
}

void rounded_on_the_way() {
  const std::vector<std::vector<float>> a{{1.5f}, {2.5f, 3.5f}};
  std::vector<float> flat;
  for (const auto &row : a)
    for (int value : row) flat.push_back(value);
  cudaMemcpy(dev, flat.data(), flat.size() * sizeof(float), cudaMemcpyHostToDevice);
  show(3);
}

void buffer_is_a_row() {
  Rows a{{1, 2, 3, 4}, {5}};
  a[0].resize(2);
  a.push_back({6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17});
  int *flat = a[0].data(), k = 0;
  Rows &same = a;
  same.erase(same.begin() + 1, same.end());
  for (const auto &row : a)
    for (int value : row) flat[k++] = value;
  cudaMemcpy(dev, flat, 2 * sizeof(int), cudaMemcpyHostToDevice);
  show(2);
}

template <class T> void converted(const std::vector<std::vector<T>> &rows) {
  int flat[n * m];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) flat[i * m + j] = rows[i][j];
  cudaMemcpy(dev, flat, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
}

void stale_position_and_moved_counter() {
  Rows a(n, std::vector<int>(m));
  for (int k = 0; k < n * m; k++) a[k / m][k % m] = k;
  int first[n * m] = {}, second[2 * n * m] = {}, i = 0, j = 1;
  const int at = i * m + j;
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) first[at] = a[i][j];
  cudaMemcpy(dev, first, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
  int k;
  const auto skip = [&] { k += 2; };
  k = 0;
  skip();
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) second[k++] = a[i][j];
  cudaMemcpy(dev, second, n * m * sizeof(int), cudaMemcpyHostToDevice);
  show();
}

int main() {
  cudaMalloc(&dev, 32 * sizeof(int));
  helpers();
  other_constant();
  counters();
  row_that_shrank();
  unpacked_into_copies();
  rounded_on_the_way();
  buffer_is_a_row();
  converted(Rows(n, std::vector<int>(m, 3)));
  converted(std::vector<std::vector<float>>(n, std::vector<float>(m, 4.5f)));
  stale_position_and_moved_counter();
}

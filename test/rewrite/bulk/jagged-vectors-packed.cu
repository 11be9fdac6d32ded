// Rows of any lengths that are laid end to end for the GPU.
// RUN: %preserves %s
// REPORT-NOT: unchanged
// CHECK: k += flatten_rt::pack(flat.data() + k, lists);
// CHECK: k += flatten_rt::unpack(lists, flat.data() + k);
// CHECK: flatten_rt::append(all, bins);
// CHECK: flatten_rt::append(all, bins);
// CHECK: to += flatten_rt::pack(to, rows);
// CHECK: at += flatten_rt::unpack(paths, buffer + at);
// CHECK: flatten_rt::pack(flat.data(), grid, rows, cols);
// CHECK: k += flatten_rt::unpack(grid, flat.data() + k, 2, 3);
// CHECK: used += flatten_rt::pack(flat + used, rows, 5, [&](int i) { return length[i]; });
// CHECK: used += flatten_rt::pack(flat + used, rows, 2, 1);
// CHECK: flatten_rt::append(firsts, rows, 5, 1);
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>
using Rows = std::vector<std::vector<int>>;

__global__ void number(int *flat) { flat[threadIdx.x] = 2 * flat[threadIdx.x] + threadIdx.x; }

void on_gpu(int *host, size_t count) {
  int *dev;
  cudaMalloc(&dev, count * sizeof(int));
  cudaMemcpy(dev, host, count * sizeof(int), cudaMemcpyHostToDevice);
  number<<<1, count>>>(dev);
  cudaMemcpy(host, dev, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dev);
}

void counter() {
  Rows lists{{1, 2}, {}, {3, 4, 5}};
  std::vector<int> flat(8);
  int k = 1;
  for (size_t i = 0; i < lists.size(); i++)
    for (size_t j = 0; j < lists[i].size(); j++) flat[k++] = lists[i][j];
  on_gpu(flat.data(), k);
  k = 1;
  for (auto &list : lists)
    for (int &value : list) {
      value = flat[k];
      ++k;
    }
  printf("%d %d %d\n", k, lists[0][1], lists[2][2]);
}

void growing() {
  const Rows bins{{7}, {8, 9}};
  std::vector<int> all;
  for (const auto &bin : bins) all.insert(all.end(), bin.begin(), bin.end());
  for (const auto &bin : bins)
    for (int value : bin) all.push_back(value);
  on_gpu(all.data(), all.size());
  printf("%zu %d\n", all.size(), all[4]);
}

void lay_out(int *to, const Rows &rows) {
  for (const std::vector<int> &row : rows) {
    std::copy(row.begin(), row.end(), to);
    to += row.size();
  }
}

void by_rows() {
  Rows paths{{1}, {2, 3}, {4}};
  int buffer[4];
  lay_out(buffer, paths);
  on_gpu(buffer, 4);
  size_t at = 0;
  for (auto &path : paths) {
    memcpy(path.data(), &buffer[at], path.size() * sizeof(int));
    at += path.size();
  }
  printf("%d %d\n", paths[1][1], paths[2][0]);
}

std::vector<int> laid_out(const Rows &grid) {
  const size_t rows = grid.size(), cols = grid[0].size();
  std::vector<int> flat(rows * cols);
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < cols; j++) flat[i * cols + j] = grid[i][j];
  return flat;
}

void rectangle() {
  Rows grid{{1, 2, 3}, {4, 5, 6, 7}};
  std::vector<int> flat = laid_out(grid);
  on_gpu(flat.data(), flat.size());
  int k = 0;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 3; j++) grid[i][j] = flat[k++];
  printf("%d %d\n", grid[1][2], grid[1][3]);
}

void lengths_of_its_own() {
  int *rows[5], length[5], flat[16], used = 0, i, j;
  for (i = 0; i < 5; i++) {
    length[i] = i % 3 + 1;
    rows[i] = new int[length[i]];
    std::fill_n(rows[i], length[i], 10 * i);
  }
  for (i = 0; i < 5; i++)
    for (j = 0; j < length[i]; j++) flat[used++] = rows[i][j];
  for (i = 0; i < 2; i++)
    for (j = 0; j < 1; j++) flat[used++] = rows[i][j];
  std::vector<int> firsts;
  for (i = 0; i < 5; i++)
    for (j = 0; j < 1; j++) firsts.push_back(rows[i][j]);
  on_gpu(flat, used);
  on_gpu(firsts.data(), firsts.size());
  printf("%d %d %d\n", used, flat[used - 1], firsts[4]);
}

int main() {
  lengths_of_its_own();
  rectangle();
  counter();
  growing();
  by_rows();
}

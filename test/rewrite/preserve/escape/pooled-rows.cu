// Rows in structs that reach cudaFree by a route that cannot be edited, or that one text frees
// along with other memory.
// RUN: %preserves --also-with=-DEAGER %s
// CHECK: flatten_rt::device_alloc_row(
#include <algorithm>
#include <cstdio>
#include <memory>
#include <vector>

#define ROWS(name)                                                       \
  struct name { int length; int *value; };                               \
  __global__ void touch(name *rows) { rows[threadIdx.x].value[0] = 1; }  \
  void launch(name *rows) {                                              \
    name *dev;                                                           \
    cudaMalloc(&dev, 3 * sizeof(name));                                  \
    cudaMemcpy(dev, rows, 3 * sizeof(name), cudaMemcpyHostToDevice);     \
    touch<<<1, 3>>>(dev);                                                \
    cudaFree(dev);                                                       \
  }
void report() { printf("%d\n", cudaGetLastError()); }

ROWS(ByAddress)
void by_address() {
  ByAddress rows[3];
  for (int i = 0; i < 3; i++) cudaMalloc(&rows[i].value, (i + 1) * sizeof(int));
  launch(rows);
  cudaError_t (*release)(void *) = cudaFree;
  for (int i = 0; i < 3; i++) release(rows[i].value);
  report();
}

ROWS(ByAlgorithm)
void by_algorithm() {
  ByAlgorithm rows[3];
  std::vector<int *> all;
  for (int i = 0; i < 3; i++) {
    cudaMalloc(&rows[i].value, (i + 1) * sizeof(int));
    all.push_back(rows[i].value);
  }
  launch(rows);
  std::for_each(all.begin(), all.end(), cudaFree);
  report();
}

ROWS(ByOwner)
struct Deleter { void operator()(int *row) const { cudaFree(row); } };
void by_owner() {
  ByOwner rows[3];
  {
    std::vector<std::unique_ptr<int, Deleter>> owners;
    for (int i = 0; i < 3; i++) {
      cudaMalloc(&rows[i].value, (i + 1) * sizeof(int));
      owners.emplace_back(rows[i].value);
    }
    launch(rows);
  }
  report();
}

ROWS(ByMacro)
#define DROP(p) (cudaFree(p), (p) = nullptr)
void by_macro() {
  ByMacro rows[3];
  for (int i = 0; i < 3; i++) cudaMalloc(&rows[i].value, (i + 1) * sizeof(int));
  launch(rows);
  for (int i = 0; i < 3; i++) DROP(rows[i].value);
  report();
}

struct Inactive { int length; int *cell; };
__global__ void touch(Inactive *list) { list[threadIdx.x].cell[0] = 1; }
void in_inactive_code() {
  Inactive *list;
  cudaMallocManaged(&list, 3 * sizeof(Inactive));
  for (int i = 0; i < 3; i++) cudaMalloc(&list[i].cell, (i + 1) * sizeof(int));
  touch<<<1, 3>>>(list);
  cudaDeviceSynchronize();
#ifdef EAGER
  for (int i = 0; i < 3; i++) cudaFree(list[i].cell);
#endif
  report();
}

ROWS(AsNumber)
void as_number() {
  AsNumber rows[3];
  size_t handles[3];
  for (int i = 0; i < 3; i++) {
    cudaMalloc(&rows[i].value, (i + 1) * sizeof(int));
    handles[i] = (size_t)rows[i].value;
  }
  launch(rows);
  for (size_t handle : handles) cudaFree((void *)handle);
  report();
}

ROWS(InStream)
void in_stream() {
  InStream rows[3];
  for (int i = 0; i < 3; i++) cudaMalloc(&rows[i].value, (i + 1) * sizeof(int));
  launch(rows);
  for (int i = 0; i < 3; i++) cudaFreeAsync(rows[i].value, 0);
  cudaDeviceSynchronize();
  report();
}

ROWS(Shared)
template <class T> void make(T **buffer, int count) { cudaMalloc(buffer, count * sizeof(T)); }
void one_text_for_other_memory() {
  Shared rows[3];
  double *first, *second;
  make(&first, 3);
  for (int i = 0; i < 3; i++) make(&rows[i].value, i + 1);
  make(&second, 3);
  launch(rows);
  cudaFree(first);
  cudaFree(second);
  for (int i = 0; i < 3; i++) cudaFree(rows[i].value);
  report();
}

int main() {
  by_address();
  by_algorithm();
  by_owner();
  by_macro();
  in_inactive_code();
  as_number();
  in_stream();
  one_text_for_other_memory();
}

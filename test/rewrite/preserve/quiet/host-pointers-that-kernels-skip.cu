// Correct programs that send host pointers to the device, or use pitched memory flat.
// RUN: %preserves %s
// CHECK-NOT: managed_malloc
// CHECK-NOT: managed_strdup
// CHECK-NOT: cudaMemcpy2D(
#include <cstdio>
#include <cstdlib>

int *out;
void show() {
  int value;
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  printf("%d\n", value);
}

struct Named { char *name; int weight; };
__global__ void weigh(const Named *items, int *out) { *out = items[1].weight; }
void pointer_is_never_followed() {
  Named items[2], *dev;
  for (int i = 0; i < 2; i++) items[i] = {(char *)calloc(4, 1), i + 3};
  cudaMalloc(&dev, sizeof items);
  cudaMemcpy(dev, items, sizeof items, cudaMemcpyHostToDevice);
  weigh<<<1, 1>>>(dev, out);
  show();
}

struct Optional { int *extra; int base; };
__global__ void total(const Optional *items, int *out) { *out = items[0].base + (items[0].extra ? items[0].extra[0] : 0); }
void pointer_is_cleared() {
  Optional items[1] = {{(int *)malloc(4), 5}}, sent[1] = {items[0]}, *dev;
  sent[0].extra = nullptr;
  cudaMalloc(&dev, sizeof sent);
  cudaMemcpy(dev, sent, sizeof sent, cudaMemcpyHostToDevice);
  total<<<1, 1>>>(dev, out);
  show();
}

struct Counted { int count; int *value; };
__global__ void sum(const Counted *items, int *out) {
  *out = 7;
  for (int k = 0; k < items[0].count; k++) *out += items[0].value[k];
}
void rows_are_empty() {
  Counted items[1] = {{0, (int *)malloc(4)}}, *dev;
  cudaMalloc(&dev, sizeof items);
  cudaMemcpy(dev, items, sizeof items, cudaMemcpyHostToDevice);
  sum<<<1, 1>>>(dev, out);
  show();
}

struct Patched { int *value; };
__global__ void first(const Patched *items, int *out) { *out = items[0].value[0]; }
void pointer_is_patched_as_bytes() {
  Patched items[1] = {{(int *)calloc(1, sizeof(int))}}, *dev;
  cudaMalloc(&dev, sizeof items);
  cudaMemcpy(dev, items, sizeof items, cudaMemcpyHostToDevice);
  void *row = out;
  cudaMemcpy((char *)dev + offsetof(Patched, value), &row, sizeof row, cudaMemcpyHostToDevice);
  first<<<1, 1>>>(dev, out);
  show();
}

__global__ void flat_kernel(int *cells, size_t pitch, int *out) { *out = cells[7] + (pitch > 0); }
void pitched_but_flat_throughout() {
  int cells[2 * 5] = {0, 1, 2, 3, 4, 5, 6, 7}, *dev;
  size_t pitch;
  cudaMallocPitch(&dev, &pitch, 5 * sizeof(int), 2);
  cudaMemcpy(dev, cells, 2 * 5 * sizeof(int), cudaMemcpyHostToDevice);
  flat_kernel<<<1, 1>>>(dev, pitch, out);
  show();
}

__global__ void by_pitch(int *cells, size_t pitch, int *out) { *out = ((int *)((char *)cells + pitch))[1]; }
void rows_without_padding() {
  static int cells[2 * 128];
  int *dev;
  size_t pitch;
  cells[129] = 9;
  cudaMallocPitch(&dev, &pitch, 128 * sizeof(int), 2);
  cudaMemcpy(dev, cells, 2 * 128 * sizeof(int), cudaMemcpyHostToDevice);
  by_pitch<<<1, 1>>>(dev, pitch, out);
  show();
}

int main() {
  cudaMalloc(&out, sizeof(int));
  pointer_is_never_followed();
  pointer_is_cleared();
  rows_are_empty();
  pointer_is_patched_as_bytes();
  pitched_but_flat_throughout();
  rows_without_padding();
}

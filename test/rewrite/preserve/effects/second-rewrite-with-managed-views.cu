// Copies rows through a pointer that may be managed, which a second rewrite must still assume.
// RUN: %preserves %s
#include <cstdio>
#include <vector>

static std::vector<std::vector<int>> rows(5);
static int *flat;

void allocate(int *&data) { cudaMalloc(&data, 5 * 4 * sizeof(int)); }

__global__ void gather(int **table, const int *flat) {
  table[blockIdx.x][threadIdx.x] = flat[blockIdx.x * 4 + threadIdx.x];
}

int main() {
  for (int i = 0; i < 5; i++)
    rows[i].resize(4, 7);
  int **table;
  cudaMallocManaged(&table, 5 * sizeof(int *));
  for (int i = 0; i < 5; i++)
    cudaMallocManaged(&table[i], 4 * sizeof(int));
  allocate(flat);
  for (int i = 0; i < 5; i++)
    cudaMemcpy(flat + i * 4, rows[i].data(), 4 * sizeof(int), cudaMemcpyHostToDevice);
  gather<<<5, 4>>>(table, flat);
  cudaDeviceSynchronize();
  printf("%d\n", table[4][3]);
}

// Structs reach the device, but the rows that they point to stay on the host.
// RUN: %repairs --original-fails %s
// DIAG-NOT: not repaired
// DIAG-NOT: other faults remain
// OUTPUT: 128 170
// OUTPUT: 6 0 9
// OUTPUT: 3 7
// OUTPUT: 12
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace copied_back {
struct Runner { int count; int *lap; };
__global__ void slow_down(Runner *team) {
  int *lap = team[blockIdx.x].lap;
  if (threadIdx.x < team[blockIdx.x].count) lap[threadIdx.x] *= 2;
}
void run() {
  Runner team[4], *dev;
  for (int r = 0; r < 4; r++) {
    team[r] = {5, new int[5]};
    for (int l = 0; l < 5; l++) team[r].lap[l] = 60 + 7 * r + l;
  }
  cudaMalloc(&dev, sizeof team);
  cudaMemcpy(dev, team, sizeof team, cudaMemcpyHostToDevice);
  slow_down<<<4, 8>>>(dev);
  cudaMemcpy(team, dev, sizeof team, cudaMemcpyDeviceToHost);
  printf("%d %d\n", team[0].lap[4], team[3].lap[4]);
  for (Runner &runner : team) delete[] runner.lap;
}
}

namespace only_read {
struct Row { float *value; int *column; int used; };
Row make(int used) {
  Row row{(float *)calloc(used + 1, sizeof(float)), (int *)malloc((used + 1) * sizeof(int)), used};
  for (int k = 0; k < used; k++) row.value[k] = 3, row.column[k] = 1;
  return row;
}
__device__ float dot(const Row &row) {
  float sum = 0;
  for (int k = 0; k < row.used; k++) sum += row.value[k] * row.column[k];
  return sum;
}
__global__ void sums(const Row *rows, float *out) { out[threadIdx.x] = dot(rows[threadIdx.x]); }
void run() {
  std::vector<Row> rows{make(2), make(0), make(3)};
  Row *dev;
  float *devOut, out[3];
  cudaMalloc(&dev, rows.size() * sizeof(Row));
  cudaMalloc(&devOut, sizeof out);
  cudaMemcpy(dev, rows.data(), rows.size() * sizeof(Row), cudaMemcpyHostToDevice);
  sums<<<1, 3>>>(dev, devOut);
  cudaMemcpy(out, devOut, sizeof out, cudaMemcpyDeviceToHost);
  printf("%g %g %g\n", out[0], out[1], out[2]);
  for (Row &row : rows) free(row.value), free(row.column);
}
}

namespace passed_directly {
struct Bin { int size; short *item; };
__global__ void count(Bin *bins) { bins[threadIdx.x].item[0] += bins[threadIdx.x].size; }
void run() {
  Bin *bins = (Bin *)malloc(2 * sizeof(Bin));
  for (int b = 0; b < 2; b++) {
    bins[b].size = 3 + 4 * b;
    bins[b].item = new short[bins[b].size]();
  }
  count<<<1, 2>>>(bins);
  printf("%d %d\n", *bins[0].item, *bins[1].item);
  free(bins);
}
}

namespace managed_structs {
struct Bin { int size; int *item; };
__global__ void count(Bin *bins) { bins[threadIdx.x].item[1] = 12; }
void run() {
  Bin *bins;
  cudaMallocManaged(&bins, 2 * sizeof(Bin));
  for (int b = 0; b < 2; b++) bins[b].item = (int *)malloc(2 * sizeof(int));
  count<<<1, 2>>>(bins);
  cudaDeviceSynchronize();
  printf("%d\n", bins[1].item[1]);
}
}

int main() {
  copied_back::run();
  only_read::run();
  passed_directly::run();
  managed_structs::run();
}

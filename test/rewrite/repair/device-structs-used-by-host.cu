// The host follows pointers into device memory: into an array of structs, their rows, and a list.
// RUN: %repairs --original-fails %s
// DIAG-NOT: not repaired
// DIAG-NOT: other faults remain
// OUTPUT: 12
// OUTPUT: 2
// OUTPUT: Harp
#include <cstdio>
#include <cstring>

namespace rows_made_through_device_structs {
struct Hike { int length; int *leg; };
__global__ void add(Hike *hikes) { hikes[threadIdx.x].leg[1] += hikes[threadIdx.x].length; }
void run() {
  Hike *dev;
  int legs[2] = {5, 10};
  cudaMalloc(&dev, 3 * sizeof(Hike));
  for (int h = 0; h < 3; h++) {
    dev[h].length = 2;
    cudaMalloc(&dev[h].leg, 2 * sizeof(int));
    cudaMemcpy(dev[h].leg, legs, sizeof legs, cudaMemcpyHostToDevice);
  }
  add<<<1, 3>>>(dev);
  cudaMemcpy(legs, dev[2].leg, sizeof legs, cudaMemcpyDeviceToHost);
  printf("%d\n", legs[1]);
}
}

namespace shallow_copy_back {
struct Bin { float *item; };
__global__ void set(Bin *bins) { bins[threadIdx.x].item[0] = threadIdx.x; }
void run() {
  Bin bins[3], *dev;
  for (int b = 0; b < 3; b++) cudaMalloc(&bins[b].item, (b + 1) * sizeof(float));
  cudaMalloc(&dev, sizeof bins);
  cudaMemcpy(dev, bins, sizeof bins, cudaMemcpyHostToDevice);
  set<<<1, 3>>>(dev);
  cudaMemcpy(bins, dev, sizeof bins, cudaMemcpyDeviceToHost);
  printf("%g\n", bins[2].item[0]);
  for (int b = 0; b < 3; b++) cudaFree(bins[b].item);
}
}

namespace strings_made_through_device_list {
__global__ void capitalize(char **word) { word[threadIdx.x][0] -= 32; }
void run() {
  const char text[2][8] = {"oboe", "harp"};
  size_t bytes[2];
  char **dev, back[8];
  cudaMalloc(&dev, 2 * sizeof(char *));
  for (int w = 0; w < 2; w++) {
    bytes[w] = strlen(text[w]) + 1;
    cudaMalloc(&dev[w], bytes[w]);
    cudaMemcpy(dev[w], text[w], bytes[w], cudaMemcpyHostToDevice);
  }
  capitalize<<<1, 2>>>(dev);
  cudaMemcpy(back, dev[1], bytes[1], cudaMemcpyDeviceToHost);
  puts(back);
}
}

int main() {
  rows_made_through_device_structs::run();
  shallow_copy_back::run();
  strings_made_through_device_list::run();
}

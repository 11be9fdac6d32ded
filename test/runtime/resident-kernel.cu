// A kernel waits for a flag that the host sets after its copies, so no copy may wait for the device.
// REQUIRES: gpu
// RUN: cuda-run %s | FileCheck %s --match-full-lines
#include <flatten/flatten.h>

#include <cstdio>
#include <vector>

__global__ void await(volatile int *flag) {
  for (const long long start = clock64(); *flag == 0;)
    if (clock64() - start > 20'000'000'000)
      *flag = -1;
}

int main() {
  const int n = 1500, width = n * sizeof(int);
  flatten_rt::Transposed<int, 2, 0> columns;
  flatten_rt::Pitched<int, 2> rows;
  std::vector<std::vector<int>> sent(n, std::vector<int>(n, 7));
  int *received[n], *flag;
  flatten_rt::device_alloc(&columns, n, n);
  flatten_rt::device_alloc(&rows, n, n);
  flatten_rt::host_alloc(received, n, n);
  cudaMallocHost(&flag, sizeof(int));
  *flag = 0;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);

  await<<<1, 1, 0, stream>>>(flag);
  flatten_rt::copy(columns, sent, n, width, cudaMemcpyHostToDevice);
  flatten_rt::copy(rows, columns, n, width, cudaMemcpyDeviceToDevice);
  flatten_rt::copy(received, rows, n, width, cudaMemcpyDeviceToHost);
  // CHECK: flag 0, value 7
  printf("flag %d, value %d\n", *flag, received[n - 1][n - 1]);
  flatten_rt::host_free(received, n);
  *flag = 1;
  return cudaDeviceSynchronize();
}

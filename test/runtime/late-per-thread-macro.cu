// nvcc includes CUDA's header first, so this macro leaves the program in the legacy stream, where a
// copy waits for the blocking streams.
// RUN: cuda-run %s | FileCheck %s --match-full-lines
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <flatten/flatten.h>

#include <cstdio>

__global__ void slowlySet(flatten_rt::Pitched<int, 2> a) {
  for (const long long start = clock64(); clock64() - start < 100'000'000;) {
  }
  a[0][0] = 7;
}

int main() {
  flatten_rt::Pitched<int, 2> device;
  flatten_rt::device_alloc(&device, 1, 1);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  slowlySet<<<1, 1, 0, stream>>>(device);
  int host[1][1] = {};
  flatten_rt::copy(host, device, 1, sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK: 7
  printf("%d\n", host[0][0]);
}

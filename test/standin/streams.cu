// A wait runs only the work that CUDA orders before it, and some blocking calls do not wait at all.
// REQUIRES: standin
// RUN: cuda-run %s | FileCheck %s --match-full-lines --check-prefixes=CHECK,LEGACY
// RUN: cuda-run --default-stream=per-thread %s | FileCheck %s --match-full-lines \
// RUN:   --check-prefixes=CHECK,THREAD
#include <cstdio>

__managed__ int ran[3];

__global__ void mark(int which) {
  for (const long long start = clock64(); clock64() - start < 2'000'000'000;) {
  }
  ran[which] = 1;
}

cudaStream_t streams[3];

/// Launches a kernel in the default stream, a blocking and a non-blocking one; shows which ran.
template <class Call> void after(const char *what, Call call) {
  for (int which = 0; which < 3; ++which) {
    ran[which] = 0;
    mark<<<1, 1, 0, streams[which]>>>(which);
  }
  call();
  printf("%s: %d %d %d\n", what, ran[0], ran[1], ran[2]);
  cudaDeviceSynchronize();
}

int main() {
  cudaStreamCreate(&streams[1]);
  cudaStreamCreateWithFlags(&streams[2], cudaStreamNonBlocking);
  int *device, host = 0;
  cudaMalloc(&device, 2 * sizeof(int));
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);

  // LEGACY: blocking stream: 1 1 0
  // THREAD: blocking stream: 0 1 0
  after("blocking stream", [] { cudaStreamSynchronize(streams[1]); });
  // CHECK-NEXT: non-blocking stream: 0 0 1
  after("non-blocking stream", [] { cudaStreamSynchronize(streams[2]); });
  // LEGACY-NEXT: download: 1 1 0
  // THREAD-NEXT: download: 1 0 0
  after("download", [&] { cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost); });
  // CHECK-NEXT: no wait: 0 0 0
  after("no wait", [&] {
    cudaMemset(device, 0, sizeof host);
    cudaMemcpy(device + 1, device, sizeof host, cudaMemcpyDeviceToDevice);
    cudaMemcpyAsync(device, &host, sizeof host, cudaMemcpyHostToDevice);
    cudaFree(nullptr);
  });
  // CHECK-NEXT: event: 1 0 1
  after("event", [&] {
    cudaEventRecord(stop, streams[2]);
    cudaStreamWaitEvent(streams[2], stop);
    mark<<<1, 1, 0, streams[2]>>>(0);
    cudaStreamSynchronize(streams[2]);
  });
  // CHECK-NEXT: device not ready, no error
  // CHECK-NEXT: polling: 0 0 1
  after("polling", [&] {
    float milliseconds;
    cudaEventRecord(start, streams[2]);
    cudaEventRecord(stop, streams[2]);
    const cudaError_t early = cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s, %s\n", cudaGetErrorString(early), cudaGetErrorString(cudaGetLastError()));
    while (cudaStreamQuery(streams[2]) == cudaErrorNotReady) {
    }
  });
}

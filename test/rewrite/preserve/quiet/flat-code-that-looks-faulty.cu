// Correct sizes, launches and strides that must draw no warning.
// RUN: %preserves %s
// OUTPUT: 1 0
// OUTPUT-NEXT: 1024
// OUTPUT-NEXT: 19
#include <cstdio>
#include <cstdlib>

// A scratch buffer of n ints is reused for n one-byte flags.
namespace byte_flags {
__global__ void flag(char *f) { if (threadIdx.x % 3 == 0) f[threadIdx.x] = 1; }
void run() {
  const int n = 64;
  int *scratch;
  char h[n];
  cudaMalloc(&scratch, n * sizeof(int));
  cudaMemset(scratch, 0, n);
  flag<<<1, n>>>((char *)scratch);
  cudaMemcpy(h, scratch, n, cudaMemcpyDeviceToHost);
  printf("%d %d\n", h[3], h[4]);
}
}

// Finds the widest block that launches, from 2048 down.
namespace probed_launch {
__global__ void k(int *w) { if (threadIdx.x == 0) *w = blockDim.x; }
void run() {
  int *w; cudaMallocManaged(&w, 4);
  for (int t = 2048; t > 0; t /= 2) { k<<<1, t>>>(w); if (cudaGetLastError() == cudaSuccess) break; }
  cudaDeviceSynchronize();
  printf("%d\n", *w);
}
}

// Overlapping frames of a signal (hop 4, length 8) are gathered into a matrix.
namespace overlapping_frames {
__global__ void frames(const int *in, int *out, int hop, int len) { out[blockIdx.x * len + threadIdx.x] = in[blockIdx.x * hop + threadIdx.x]; }
void run() {
  const int f = 4, len = 8, hop = 4;
  int *in, *out;
  cudaMallocManaged(&in, f * len * sizeof(int));
  cudaMallocManaged(&out, f * len * sizeof(int));
  for (int i = 0; i < f * len; i++) in[i] = i;
  frames<<<f, len>>>(in, out, hop, len);
  cudaDeviceSynchronize();
  printf("%d\n", out[f * len - 1]);
}
}

int main() {
  byte_flags::run();
  probed_launch::run();
  overlapping_frames::run();
}

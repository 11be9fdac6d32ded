// Only the device's branch of a helper reads too far.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DMENDED

__host__ __device__ float next(const float *a, int i, int n) {
#if defined(__CUDA_ARCH__) && !defined(MENDED)
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: thread 31 reads a[32], but it has only 32 elements [flatten-out-of-bounds]
  return a[i + 1];
#else
  return a[(i + 1) % n];
#endif
}

__global__ void rotate(const float *a, float *b) { b[threadIdx.x] = next(a, threadIdx.x, 32); }

int main() {
  float *a, *b;
  cudaMalloc(&a, 32 * sizeof(float));
  cudaMalloc(&b, 32 * sizeof(float));
  rotate<<<1, 32>>>(a, b);
}

// A pitch in bytes is added to a float pointer.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DMENDED

__global__ void clear(float *a, size_t pitch) {
#ifndef MENDED
  // CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: the pitch of 'a' counts bytes, but is added to a 'float *', which goes 4 times as far and leaves the array [flatten-pitch]
  // CHECK: did you mean '(float *)((char *)a + blockIdx.x * pitch)'?
  float *row = a + blockIdx.x * pitch;
#else
  float *row = a + blockIdx.x * pitch / sizeof(float);
#endif
  row[threadIdx.x] = 0;
}

int main() {
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, 50 * sizeof(float), 20);
  clear<<<20, 50>>>(a, pitch);
}

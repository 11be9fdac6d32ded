// The stride is the tile's height, which only its declaration shows to be a size.
// RUN: not flatten-rewrite --check %s 2>&1 | FileCheck %s
// RUN: flatten-rewrite --check %s -DMENDED

#define W 16
#define H 4

__constant__ int tile[W * H];

__global__ void copy(int *out) {
#ifndef MENDED
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: rows 0 and 1 overlap in tile[4]: the index steps by 4 from one to the next, where 16 is needed [flatten-stride]
  out[blockIdx.x * W + threadIdx.x] = tile[blockIdx.x * H + threadIdx.x];
#else
  out[blockIdx.x * W + threadIdx.x] = tile[blockIdx.x * W + threadIdx.x];
#endif
}

int main() {
  int *out;
  cudaMalloc(&out, 64 * sizeof(int));
  copy<<<4, 16>>>(out);
}

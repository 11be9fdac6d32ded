// Each side takes its own branch of a test on __CUDA_ARCH__.
// RUN: flatten-rewrite --check %s 2>&1 | FileCheck %s
// CHECK: no fault found; reached 2 of 2 kernels, decided 2 of 2 accesses and 0 of 0 copies{{$}}

#ifdef __CUDA_ARCH__
#define SPARE 0
#else
#define SPARE 12
#endif

const int spare = SPARE;

__host__ __device__ int padded(int n) { return n + SPARE; }

__global__ void total(int *sum) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(sum, 1);
#else
  *sum += 1;
#endif
}

__global__ void fill(int *x) { x[padded(threadIdx.x) + spare] = 0; }

int main() {
  int *x;
  cudaMalloc(&x, padded(8) * sizeof(int));
  total<<<1, 32>>>(x);
  fill<<<1, 20>>>(x);
}

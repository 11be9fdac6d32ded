// The launch names the host's definition of the kernel, which is not the one that runs.
// RUN: flatten-rewrite --check %s

#if __CUDA_ARCH__ >= 600
__global__ void total(int *sum) { atomicAdd(sum, 1); }
#else
__global__ void total(int *sum) { *sum += 1; }
#endif

int main() {
  int *sum;
  cudaMalloc(&sum, sizeof(int));
  total<<<1, 32>>>(sum);
}

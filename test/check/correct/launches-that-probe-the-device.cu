// The program tries shapes that the device may refuse, asks, and goes on with another.
// RUN: flatten-rewrite --check %s
// RUN: flatten-rewrite --check %s -DEXPECTS_FAILURE
// RUN: flatten-rewrite --check %s -DFALLS_BACK_ON_HOST
// RUN: flatten-rewrite --check %s -DCATCHES
// RUN: flatten-rewrite --check %s -DFALLS_BACK_ON_DEVICE

template <int> __global__ void kernel() {}

__global__ void mark(int *hasRun) { *hasRun = 1; }

bool starts(int threads) {
  kernel<0><<<1, threads>>>();
  return cudaGetLastError() == cudaSuccess;
}

int main() {
#ifdef EXPECTS_FAILURE
  if (starts(4096))
    return 1;
#elif defined(FALLS_BACK_ON_HOST)
  int results[2];
  if (!starts(4096))
    results[0] = 1;
#elif defined(CATCHES)
  try {
    if (!starts(4096))
      throw 1;
  } catch (int) {
    starts(1024);
  }
#elif defined(FALLS_BACK_ON_DEVICE)
  kernel<2><<<1, 32, 100000>>>();
  if (cudaPeekAtLastError() != cudaSuccess) {
    cudaGetLastError();
    kernel<3><<<1, 32>>>();
  }
#else
  for (int threads = 2048; !starts(threads);)
    threads /= 2;

  for (int threads = 32;; threads += 32) {
    kernel<1><<<1, threads>>>();
    if (cudaGetLastError() != cudaSuccess)
      break;
  }

  for (int threads = 1536; threads > 0; threads -= 32)
    if (!cudaLaunchKernel((void *)kernel<4>, 1, threads, nullptr, 0, 0))
      break;

  int *hasRun;
  cudaMallocManaged(&hasRun, sizeof(int));
  *hasRun = 0;
  for (int threads = 2048; !*hasRun; threads /= 2) {
    mark<<<1, threads>>>(hasRun);
    cudaDeviceSynchronize();
  }
#endif
  return 0;
}

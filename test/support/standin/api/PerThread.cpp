// The names that calls get under --default-stream per-thread, where a null stream is the thread's.
#include "device/Streams.h"

#include <cuda_runtime_api.h>

#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): nvcc's names.
extern "C" decltype(cudaLaunchKernel) __cudaLaunchKernel;

namespace {

template <auto Call, class... Arguments> cudaError_t inThreadsStream(Arguments... arguments) {
  cudaStream_t outer = std::exchange(standin::defaultStream(), cudaStreamPerThread);
  const cudaError_t result = Call(arguments...);
  standin::defaultStream() = outer;
  return result;
}

} // namespace

// An indirect function needs no list of parameters. Its resolver runs before a sanitizer starts.
#define RENAMED(call, suffix)                                                                      \
  extern "C" {                                                                                     \
  [[gnu::no_sanitize("address", "thread")]] decltype(&(call)) resolve_##call() {                   \
    return inThreadsStream<call>;                                                                  \
  }                                                                                                \
  [[gnu::ifunc("resolve_" #call)]] decltype(call) call##suffix;                                    \
  }
#define TRANSFER(call) RENAMED(call, _ptds) RENAMED(call##Async, _ptsz)

TRANSFER(cudaMemcpy)
TRANSFER(cudaMemcpy2D)
TRANSFER(cudaMemcpy3D)
TRANSFER(cudaMemcpyToSymbol)
TRANSFER(cudaMemcpyFromSymbol)
TRANSFER(cudaMemset)
TRANSFER(cudaMemset2D)
TRANSFER(cudaMemset3D)
RENAMED(__cudaLaunchKernel, _ptsz)
RENAMED(cudaLaunchKernel, _ptsz)
RENAMED(cudaLaunchCooperativeKernel, _ptsz)
RENAMED(cudaLaunchHostFunc, _ptsz)
RENAMED(cudaMallocAsync, _ptsz)
RENAMED(cudaFreeAsync, _ptsz)
RENAMED(cudaMemPrefetchAsync, _ptsz)
RENAMED(cudaEventRecord, _ptsz)
RENAMED(cudaGraphLaunch, _ptsz)
RENAMED(cudaStreamAddCallback, _ptsz)
RENAMED(cudaStreamQuery, _ptsz)
RENAMED(cudaStreamSynchronize, _ptsz)
RENAMED(cudaStreamGetId, _ptsz)
RENAMED(cudaStreamWaitEvent, _ptsz)
RENAMED(cudaStreamBeginCapture, _ptsz)
RENAMED(cudaStreamIsCapturing, _ptsz)
RENAMED(cudaStreamEndCapture, _ptsz)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

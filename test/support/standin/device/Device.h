// The state of the one device, and the way into it for API calls.
#pragma once

#include "Control.h"
#include "device/Memory.h"
#include "device/Streams.h"
#include "ptx/Module.h"

#include <cuda.h>
#include <driver_types.h>

#include <memory>
#include <mutex>
#include <set>

namespace standin {

/// The limits of an H100.
constexpr unsigned maxThreadsPerBlock = 1024;
constexpr unsigned maxBlockDepth = 64;
constexpr unsigned maxGridHeight = 65535;
constexpr std::size_t maxPitch = 0x7fffffff;
constexpr unsigned maxThreadsPerMultiprocessor = 2048;
constexpr unsigned maxBlocksPerMultiprocessor = 32;
/// Few, since programs size their grids by it.
constexpr unsigned multiprocessors = 1;

struct Event {
  Queue::Ticket ticket = 0;
  std::weak_ptr<Capture> capture; ///< A stream that waits for the event joins this.
};

struct Device {
  Memory memory;
  Queue queue;
  Streams streams{queue};
  std::map<cudaEvent_t, Event> events;

  std::vector<std::unique_ptr<ptx::Module>> modules;
  /// Keyed by the host objects that stand for them in API calls.
  std::map<const void *, const ptx::Function *> kernels;
  std::map<const void *, const Allocation *> symbols;

  /// The kernels that have been loaded since the last reset.
  std::set<const void *> loaded;

  bool primaryIsActive = false;
  bool concurrentManagedAccess = true;
  unsigned resets = 0;
  Counts counts{};
  /// The value of `counts.allocations` at which a request fails.
  std::size_t failingAllocation = 0;

  bool admitAllocation() { return ++counts.allocations != failingAllocation; }
};

/// Exclusive access to the device, for the length of an API call.
class LockedDevice {
public:
  LockedDevice();
  Device *operator->() const { return &device; }

private:
  Device &device;
  std::scoped_lock<std::recursive_mutex> lock;
};

/// Records `error` for cudaGetLastError, prints the reason and returns `error`.
cudaError_t refuse(cudaError_t error, const char *reason);
cudaError_t &lastError();

CUcontext primaryContext();
/// The calling thread's.
CUcontext &boundContext();

/// CUDA must not be called on such a thread.
bool &isHostFunctionThread();

/// Finds the stream, unless it does not exist or would have to wait for one that is captured.
cudaError_t useStream(cudaStream_t handle, Stream *&stream);

/// Fails, and invalidates the captures, if any is in progress whose mode forbids this thread to
/// allocate or release memory.
cudaError_t requireNoStrictCapture();

/// What a node of a graph does, unless its launch would be refused.
cudaError_t describeKernelNode(const cudaKernelNodeParams &node, Work &work);

/// Queues `work`, unless the stream is invalid.
cudaError_t submit(cudaStream_t stream, Work work);

} // namespace standin

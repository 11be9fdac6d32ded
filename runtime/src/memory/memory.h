// One allocation from the operating system or from CUDA.
#pragma once

#include "memory/host_pages.h"
#include "memory/prefault.h"
#include "support/context.h"

#include <flatten/detail/device.h>

#include <memory>
#include <mutex>
#include <optional>

namespace flatten_rt::detail {

/// What two allocations must have in common for one to be reused as the other.
struct MemoryKind {
  Space space;
  Context context; ///< Unset for host memory, which never calls for a context.
  bool pinnable;
  bool sparse; ///< Managed, and mostly padding, which must stay unbacked.

  bool operator==(const MemoryKind &) const = default;
};

/// The alignment of the allocator that a space stands for.
constexpr std::size_t natural_alignment(Space space) { return space == Space::host ? 16 : 256; }

/// What the hints about a managed block have said, and what became of them.
struct Migration {
  std::mutex mutex;
  std::optional<Side> side; ///< Of the last hint.
  bool is_empty = true;     ///< No host loop has filled it, so a prefetch moves nothing.
  bool left_witness = false;
  bool kernels_sweep = true;
  Prefaulter prefaulter;
};

class Memory {
public:
  Memory(const MemoryKind &kind, std::size_t size) : kind(kind), size(size) {}
  Memory(const Memory &) = delete;
  Memory &operator=(const Memory &) = delete;
  ~Memory();

  cudaError_t allocate(Demand demand);
  /// For CUDA's memory: the call that the program would have made, with its wait and its error.
  cudaError_t free();
  void stop_prefaulting();

  /// The context that must be called, and waited for, to give the memory back.
  std::optional<Context> holder() const;

  /// Whether cudaDeviceReset has taken the memory away.
  bool is_lost() const { return kind.space != Space::host && kind.context.was_reset(); }

  const MemoryKind kind;
  const std::size_t size;
  char *start = nullptr;
  std::unique_ptr<HostPages> pages; ///< Null unless this is host memory in pages of its own.
  bool is_zero = false;
  bool is_reusable = false; ///< Set when it is released.
  Migration migration;

private:
  char *allocate_on_host(Demand demand);
};

} // namespace flatten_rt::detail

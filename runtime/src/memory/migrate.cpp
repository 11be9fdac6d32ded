#include "memory/migrate.h"

#include "memory/block.h"
#include "support/errors.h"
#include "support/limits.h"

namespace flatten_rt::detail {
namespace {

/// Page faults move less than this as quickly as a prefetch does.
constexpr std::size_t smallest_moved = 1 * MiB;

/// A part of the block that no prefetch moves. Where it is shows which side swept the block last.
/// It is off the middle, which a program may well look at alone.
std::span<char> witness_of(const Memory &memory) {
  constexpr std::size_t size = 64 * KiB;
  return {align_up(memory.start + memory.size / 16 * 9, size), size};
}

cudaError_t enqueue_prefetch(std::span<char> range, int device, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(range.data(), range.size(), {cudaMemLocationTypeDevice, device}, 0,
                              stream);
#else
  return cudaMemPrefetchAsync(range.data(), range.size(), device, stream);
#endif
}

cudaError_t prefetch(const Memory &memory, bool leaves_witness, int device) {
  std::size_t free = 0;
  std::size_t total = 0;
  RETURN_IF_FAILED(cudaMemGetInfo(&free, &total));
  if (memory.size > free)
    return cudaErrorMemoryAllocation; // It would evict its own beginning.

  // A stream of its own keeps the prefetch out of the program's order of work and its captures.
  cudaStream_t stream = nullptr;
  RETURN_IF_FAILED(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  char *const end = memory.start + memory.size;
  const std::span<char> left = leaves_witness ? witness_of(memory) : std::span(end, 0);
  cudaError_t error = enqueue_prefetch({memory.start, left.data()}, device, stream);
  if (leaves_witness)
    error = first_error(error, enqueue_prefetch({left.data() + left.size(), end}, device, stream));
  error = first_error(error, cudaStreamSynchronize(stream));
  return first_error(error, cudaStreamDestroy(stream));
}

bool is_movable(const Memory &memory) {
  return memory.kind.space == Space::managed && !memory.kind.sparse &&
         memory.size >= smallest_moved && !memory.is_lost() &&
         has_concurrent_managed_access(memory.kind.context.device);
}

void move_to_host(Memory &memory) {
  Migration &state = memory.migration;
  state.is_empty = false;
  const bool stayed = is_resident(witness_of(memory));
  if (std::exchange(state.left_witness, false))
    state.kernels_sweep = !stayed;
  // A prefetch would keep the program waiting, where faults on other threads overlap its loop.
  if (!stayed) {
    char *const first = align_up(memory.start, huge_page);
    state.prefaulter.follow({first, std::max(first, memory.start + memory.size)}, Backing::driver);
  }
}

void move_to_device(Memory &memory) {
  Migration &state = memory.migration;
  state.prefaulter.stop();
  state.left_witness = is_resident(witness_of(memory));
  if (!std::exchange(state.is_empty, false) && !(state.left_witness && state.kernels_sweep))
    return;
  const Context context = Context::current();
  quietly(context, [&] { return prefetch(memory, state.left_witness, context.device); });
}

} // namespace

void migrate(Memory &memory, Side destination) {
  if (memory.kind.space != Space::managed)
    return;
  const std::lock_guard lock(memory.migration.mutex);
  if (std::exchange(memory.migration.side, destination) == destination || !is_movable(memory))
    return;
  if (destination == Side::host)
    move_to_host(memory);
  else
    move_to_device(memory);
}

void begin_on(Memory &memory, Side side) {
  Migration &state = memory.migration;
  state.left_witness = false;
  state.kernels_sweep = true;
  if (side == Side::host)
    migrate(memory, side);
}

bool is_small_managed(const Memory &memory) {
  return memory.kind.space == Space::managed && !memory.kind.sparse && memory.size < smallest_moved;
}

void send_back(const Memory &memory, cudaStream_t stream) {
  char *const page = memory.start - number(memory.start) % page_size();
  if (!is_small_managed(memory) || !is_resident({page, memory.start + memory.size}))
    return;
  const Context &context = memory.kind.context;
  quietly(context,
          [&] { return enqueue_prefetch({memory.start, memory.size}, context.device, stream); });
}

void move_managed(Side destination, void *const *addresses, std::size_t count) {
  without_exceptions([&] {
    for (void *address : std::span(addresses, count))
      if (const std::shared_ptr<Block> block = find_block(address); block && block->memory)
        migrate(*block->memory, destination);
    return cudaSuccess;
  });
}

} // namespace flatten_rt::detail

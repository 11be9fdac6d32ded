#include "memory/cache.h"

#include "copy/staging.h"
#include "support/immortal.h"
#include "support/limits.h"

#include <algorithm>
#include <list>
#include <mutex>

namespace flatten_rt::detail {
namespace {

// Small, since the program's own malloc and cudaMalloc cannot ask for any of it back.
constexpr std::size_t most_entries = 64;
constexpr std::size_t most_bytes = 64 * MiB;
constexpr std::size_t cached_share = 32;
constexpr std::size_t always_cached = 4 * MiB;

bool is_within_cap(std::size_t bytes) {
  return bytes <= always_cached || bytes <= std::min(most_bytes, limits().memory / cached_share);
}

bool can_go_now(const Memory &memory) {
  const std::optional<Context> context = memory.holder();
  return !context || (thread_uses_cuda() && seems_idle(*context));
}

/// Entries are destroyed outside the lock, since CUDA then waits for the device.
class Shelf {
public:
  using Entries = std::list<std::unique_ptr<Memory>>;

  std::unique_ptr<Memory> take(const MemoryKind &kind, std::size_t size) {
    const std::lock_guard lock(mutex);
    const auto fits = [&](const auto &entry) {
      return entry->is_reusable && entry->kind == kind && entry->size >= size &&
             wastes_little(entry->size, size);
    };
    for (Entries *entries : {&surplus, &kept}) {
      // The tightest, or a smaller array would take the block that a larger one is about to need.
      const auto found = std::ranges::min_element(
          *entries, {}, [&](const auto &entry) { return fits(entry) ? entry->size : SIZE_MAX; });
      if (found == entries->end() || !fits(*found))
        continue;
      std::unique_ptr<Memory> memory = std::move(*found);
      entries->erase(found);
      held -= entries == &kept ? memory->size : 0;
      return memory;
    }
    return nullptr;
  }

  void put(std::unique_ptr<Memory> memory) {
    const std::lock_guard lock(mutex);
    if (!memory->is_reusable || !is_within_cap(memory->size))
      return surplus.push_back(std::move(memory));
    kept.push_front(std::move(memory));
    held += kept.front()->size;
  }

  bool has_surplus() {
    const std::lock_guard lock(mutex);
    return !surplus.empty();
  }

  void trim() {
    Entries leaving = take_surplus();
    leaving.remove_if([](const auto &entry) { return can_go_now(*entry); });
    if (leaving.empty())
      return;
    const std::lock_guard lock(mutex);
    surplus.splice(surplus.end(), leaving);
  }

  Entries clear() {
    const std::lock_guard lock(mutex);
    held = 0;
    surplus.splice(surplus.end(), kept);
    return std::exchange(surplus, {});
  }

private:
  Entries take_surplus() {
    const std::lock_guard lock(mutex);
    while (kept.size() > most_entries || !is_within_cap(held)) {
      held -= kept.back()->size;
      surplus.splice(surplus.end(), kept, std::prev(kept.end()));
    }
    return std::exchange(surplus, {});
  }

  std::mutex mutex;
  Entries kept; ///< Newest first.
  std::size_t held = 0;
  Entries surplus; ///< What could not be given back yet.
};

struct Shelves {
  Shelf device;
  Shelf host; ///< Host, pinned and managed memory.

  Shelf &of(Space space) { return space == Space::device ? device : host; }
};

bool suits_reuse(Memory &memory) {
  // malloc reuses its own blocks.
  return memory.kind.space == Space::host ? memory.pages && memory.pages->is_worth_keeping()
                                          : memory.kind.context.is_primary && !memory.kind.sparse;
}

void shelve(std::unique_ptr<Memory> memory, bool reusable) {
  // The program may destroy a context of its own before a later call comes.
  if (const std::optional<Context> context = memory->holder(); context && !context->is_primary)
    return;
  memory->is_reusable = reusable;
  memory->stop_prefaulting();
  memory->is_zero = false;
  Shelf &shelf = immortal<Shelves>().of(memory->kind.space);
  shelf.put(std::move(memory));
  shelf.trim();
}

} // namespace

cudaError_t obtain(const MemoryKind &kind, std::size_t size, Demand demand,
                   std::unique_ptr<Memory> &memory) {
  Shelves &shelves = immortal<Shelves>();
  memory = shelves.of(kind.space).take(kind, size);
  if (memory)
    return cudaSuccess;

  trim_cache();
  memory = std::make_unique<Memory>(kind, size);
  const auto allocate = [&] { return memory->allocate(demand); };
  // Only the second attempt may leave an error for the program to see.
  if ((kind.space == Space::host ? allocate() : quietly(kind.context, allocate)) == cudaSuccess)
    return cudaSuccess;
  if (thread_uses_cuda()) {
    shelves.device.clear();
    shelves.host.clear();
    Staging::release_idle();
  }
  return allocate();
}

bool would_keep(Memory &memory) { return is_within_cap(memory.size) && suits_reuse(memory); }

void recycle(std::unique_ptr<Memory> memory) {
  const bool reusable = suits_reuse(*memory);
  shelve(std::move(memory), reusable);
}

void discard(std::unique_ptr<Memory> memory) { shelve(std::move(memory), /*reusable=*/false); }

bool cache_has_surplus() { return immortal<Shelves>().host.has_surplus(); }

void trim_cache() {
  immortal<Shelves>().device.trim();
  immortal<Shelves>().host.trim();
}

} // namespace flatten_rt::detail

// Releases rows, and with the last of them their block.
#include "memory/block.h"
#include "memory/cache.h"
#include "memory/holes.h"
#include "support/errors.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <vector>

namespace flatten_rt::detail {
namespace {

constexpr std::size_t all = too_large;

/// Waits for the device by freeing a byte. That is as legal as the cudaFree that it stands for,
/// where cudaDeviceSynchronize would invalidate any capture in progress.
cudaError_t wait_as_free_does(const Context &context) {
  Memory token({.space = Space::device, .context = context}, 1);
  if (quietly(context, [&] { return token.allocate(Demand::all); }) != cudaSuccess)
    return cudaDeviceSynchronize(); // The device is full, or has an error to report.
  return token.free();
}

/// Collects what one call releases and applies it at the end, since the tables that the call walks
/// may lie in the blocks that it frees.
class Release {
public:
  explicit Release(Deallocator deallocator) : deallocator(deallocator) {}

  void add_block(void *address) {
    if (Share *share = share_or_free(address))
      share->rows = share->tables = all;
  }

  /// A program that releases rows without their tables never releases the tables.
  void add_rows(void *address, std::span<const std::size_t> counts) {
    if (product(counts) == 0)
      return add_no_rows(address);
    Share *share = share_or_free(address);
    if (share == nullptr)
      return;
    share->tables = all;
    if (counts.empty())
      add_row(*share, address);
    else
      share->rows = plus(share->rows, share->block->rows_within(counts));
  }

  void add_table(void *table, std::span<const std::size_t> counts) {
    if (table == nullptr)
      return;
    if (Share *share = share_of(table); share != nullptr && share->block->holds_table(table))
      share->tables = plus(share->tables, 1);
    for (void *entry : std::span(static_cast<void **>(table), counts.front())) {
      if (counts.size() > 1)
        add_table(entry, counts.subspan(1));
      else if (Share *share = share_or_free(entry))
        add_row(*share, entry);
    }
  }

  cudaError_t apply() {
    for (auto &[key, share] : shares) {
      Block &block = *share.block;
      if (deduct(share) && remove_block(block))
        dispose(share);
      else if (deallocator == Deallocator::cuda && share.rows != 0)
        wait_for_rows_of(block);
      else if (!share.holes.empty())
        note_holes(share.block, share.holes);
    }
    if (waited)
      trim_cache();
    return error;
  }

private:
  struct Share {
    std::shared_ptr<Block> block;
    std::size_t rows = 0;
    std::size_t tables = 0;
    std::vector<std::span<char>> holes; ///< The host rows among them.
  };

  bool may_call_cuda() const { return deallocator == Deallocator::cuda || thread_uses_cuda(); }

  Share *share_of(const void *address) {
    if (latest != nullptr && latest->block->holds(address))
      return latest;
    const std::shared_ptr<Block> block =
        may_call_cuda() ? find_live_block(address) : find_block(address);
    if (!block)
      return nullptr;
    latest = &shares.try_emplace(block.get(), Share{block}).first->second;
    return latest;
  }

  /// Memory that is in no block goes to its own deallocator.
  Share *share_or_free(void *address) {
    if (address == nullptr)
      return nullptr;
    if (Share *share = share_of(address))
      return share;
    if (deallocator == Deallocator::cuda)
      error = first_error(error, cudaFree(address));
    else
      std::free(address);
    return nullptr;
  }

  /// `for (i = 0; i < 0; i++) cudaFree(a[i]);` does nothing, whatever `a` holds. But it is all the
  /// release that a block without rows will get.
  void add_no_rows(const void *address) {
    const std::shared_ptr<Block> block = find_block(address);
    if (block && block->memory && !block->has_rows)
      share_of(address);
  }

  static void add_row(Share &share, void *address) {
    const Block &block = *share.block;
    if (block.holds_table(address))
      return;
    share.rows = plus(share.rows, 1);
    std::vector<std::span<char>> &holes = share.holes;
    // The usual case needs no division.
    if (!holes.empty() && block.pitch != 0 && address == std::to_address(holes.back().end()))
      holes.back() = {holes.back().data(), holes.back().size() + block.pitch};
    else if (const std::span<char> row = block.host_row_at(address); !row.empty())
      holes.push_back(row);
  }

  /// Returns whether the block is now unused. Its tables count too, because they are still needed
  /// when its rows were swapped into another array and released there.
  static bool deduct(const Share &share) {
    Block &block = *share.block;
    const std::lock_guard lock(block.mutex);
    block.live_rows -= std::min(share.rows, block.live_rows);
    block.live_tables -= std::min(share.tables, block.live_tables);
    return block.is_unused();
  }

  void dispose(const Share &share) {
    Block &block = *share.block;
    if (!block.memory) {
      error = first_error(error, cudaFree(block.start));
      return;
    }
    std::unique_ptr<Memory> memory = std::move(block.memory);
    // No kernel can be using host memory, or a block without rows.
    if (memory->kind.space == Space::host || !block.has_rows)
      return recycle(std::move(memory));
    // `free` does not wait.
    if (deallocator == Deallocator::host)
      return discard(std::move(memory));
    if (!would_keep(*memory) || memory->kind.context != Context::current()) {
      error = first_error(error, memory->free());
      waited = true;
      return;
    }
    // The next owner must not race with this one's kernels.
    wait_for(memory->kind.context);
    if (error == cudaSuccess)
      recycle(std::move(memory));
  }

  void wait_for_rows_of(Block &block) {
    const Context context = block.context.handle != nullptr ? block.context : Context::current();
    block.keep_anchor(context);
    wait_for(context);
  }

  void wait_for(const Context &context) {
    if (std::exchange(awaited, context) != context)
      error = first_error(error, wait_as_free_does(context));
    waited = true;
  }

  Deallocator deallocator;
  std::map<const Block *, Share> shares;
  Share *latest = nullptr;
  Context awaited;
  bool waited = false;
  cudaError_t error = cudaSuccess;
};

template <class Collect> cudaError_t release_with(Deallocator deallocator, const Collect &collect) {
  return without_exceptions([&] {
    Release release(deallocator);
    collect(release);
    return release.apply();
  });
}

} // namespace

int release_block(Deallocator deallocator, void *address) {
  return release_with(deallocator, [&](Release &release) { release.add_block(address); });
}

int release_rows(Deallocator deallocator, void *address, const std::size_t *counts, int levels) {
  return release_with(deallocator, [&](Release &release) {
    release.add_rows(address, {counts, static_cast<std::size_t>(levels)});
  });
}

int release_table(Deallocator deallocator, void *table, const std::size_t *counts, int levels) {
  return release_with(deallocator, [&](Release &release) {
    release.add_table(table, {counts, static_cast<std::size_t>(levels)});
  });
}

} // namespace flatten_rt::detail

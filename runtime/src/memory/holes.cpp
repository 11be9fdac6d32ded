#include "memory/holes.h"

#include "support/immortal.h"
#include "support/limits.h"

#include <sys/mman.h>

#include <algorithm>
#include <vector>

namespace flatten_rt::detail {
namespace {

constexpr std::size_t batch = 8 * MiB;

struct Hole {
  std::weak_ptr<Block> block;
  char *start;
  char *end;

  bool continues(const Hole &before) const {
    return start == before.end && !block.owner_before(before.block) &&
           !before.block.owner_before(block);
  }
};

struct Pending {
  std::mutex mutex;
  std::vector<Hole> holes;
  std::size_t noted = 0; ///< Bytes, since the last batch.
  bool refused = false;
};

void append(std::vector<Hole> &holes, const Hole &hole) {
  if (!holes.empty() && hole.continues(holes.back()))
    holes.back().end = hole.end;
  else
    holes.push_back(hole);
}

/// Returns whether the hole is dealt with.
bool give_back(const Hole &hole) {
  const std::shared_ptr<Block> block = hole.block.lock();
  char *const first = align_up(hole.start, page_size());
  if (!block || first + page_size() > hole.end)
    return true;
  // Once its last row has gone, the memory may be another array's.
  const std::lock_guard lock(block->mutex);
  if (block->is_unused())
    return true;
  if (block->memory->pages && !block->memory->pages->allow_holes())
    return false;
  const std::size_t size = (hole.end - first) / page_size() * page_size();
  madvise(first, size, MADV_DONTNEED);
  return true;
}

std::vector<Hole> merged(std::vector<Hole> holes) {
  std::erase_if(holes, [](const Hole &hole) { return hole.block.expired(); });
  std::ranges::sort(holes, {}, &Hole::start);
  std::vector<Hole> result;
  for (const Hole &hole : holes)
    append(result, hole);
  return result;
}

/// Returns whether any hole was refused.
bool give_back_pending(Pending &pending, std::unique_lock<std::mutex> &lock) {
  std::vector<Hole> due = merged(std::exchange(pending.holes, {}));
  pending.noted = 0;
  std::size_t total = 0;
  for (const Hole &hole : due)
    total += hole.end - hole.start;
  // Most of what was noted may have gone with its block since.
  const bool is_worth_it = total >= batch / 2;
  // CUDA may wait for a stream callback that is about to come here.
  lock.unlock();
  if (is_worth_it)
    std::erase_if(due, give_back);
  lock.lock();
  pending.holes.insert(pending.holes.end(), due.begin(), due.end());
  return is_worth_it && !due.empty();
}

} // namespace

void note_holes(const std::shared_ptr<Block> &block, std::span<const std::span<char>> holes) {
  Pending &pending = immortal<Pending>();
  std::unique_lock lock(pending.mutex);
  for (const std::span<char> hole : holes) {
    append(pending.holes, {block, hole.data(), hole.data() + hole.size()});
    // However small the rows, the list itself must not grow large.
    pending.noted += std::max<std::size_t>(hole.size(), 128);
  }
  if (pending.noted >= batch)
    pending.refused = give_back_pending(pending, lock);
}

bool holes_are_waiting() {
  Pending &pending = immortal<Pending>();
  const std::lock_guard lock(pending.mutex);
  return pending.refused;
}

void retry_holes() {
  Pending &pending = immortal<Pending>();
  std::unique_lock lock(pending.mutex);
  if (std::exchange(pending.refused, false))
    give_back_pending(pending, lock);
}

} // namespace flatten_rt::detail

// Decides whether the device can do a host loop's assignments, one statement after the other.
#include "memory/block.h"
#include "steps/assigning.h"
#include "steps/backlog.h"
#include "support/sizes.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace flatten_rt {
namespace detail {
namespace {

using Loops = std::array<int, max_loops>;

/// The bytes that one side of a statement touches.
struct Footprint {
  const Lattice &lattice;
  const Assignment &statement;

  struct Run {
    std::ptrdiff_t start, length;
  };

  /// From the lowest byte to the highest, with the loops left out that step by whole periods.
  Run hull(std::ptrdiff_t period = 0) const {
    Run run{static_cast<std::ptrdiff_t>(number(lattice.first)), statement.size};
    for (int loop = 0; loop < max_loops; ++loop) {
      if (period != 0 && lattice.steps[loop] % period == 0)
        continue;
      const std::ptrdiff_t across = lattice.steps[loop] * (statement.counts[loop] - 1);
      run.start += std::min<std::ptrdiff_t>(across, 0);
      run.length += std::abs(across);
    }
    return run;
  }

  /// Shortest step first; those that run once come last.
  Loops loops() const {
    Loops order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int loop) {
      return std::tuple(statement.counts[loop] == 1, std::abs(lattice.steps[loop]), loop);
    });
    return order;
  }

  /// `a[0][j] = b[i][j]`
  bool may_repeat() const {
    std::ptrdiff_t covered = statement.size;
    for (const int loop : loops()) {
      if (statement.counts[loop] > 1 && std::abs(lattice.steps[loop]) < covered)
        return true;
      covered += std::abs(lattice.steps[loop]) * (statement.counts[loop] - 1);
    }
    return false;
  }

  bool is_in_managed_block() const {
    const auto is_aligned = [&](std::ptrdiff_t bytes) { return bytes % statement.size == 0; };
    const Run run = hull();
    const std::shared_ptr<Block> block = find_block(lattice.first);
    return block && block->memory && block->memory->kind.space == Space::managed &&
           is_aligned(run.start) && std::ranges::all_of(lattice.steps, is_aligned) &&
           static_cast<std::uintptr_t>(run.start) >= number(block->start) &&
           static_cast<std::uintptr_t>(run.start + run.length) <=
               number(block->start) + block->rows_size;
  }
};

bool are_apart(const Footprint &one, const Footprint &other) {
  const Footprint::Run first = one.hull();
  const Footprint::Run second = other.hull();
  if (first.start + first.length <= second.start || second.start + second.length <= first.start)
    return true;
  // Two columns interleave, but lie apart within every row.
  return std::ranges::any_of(one.lattice.steps, [&](std::ptrdiff_t step) {
    const std::ptrdiff_t period = std::abs(step);
    if (period == 0)
      return false;
    const Footprint::Run left = one.hull(period);
    const Footprint::Run right = other.hull(period);
    const std::ptrdiff_t gap = ((right.start - left.start) % period + period) % period;
    return left.length <= gap && gap + right.length <= period;
  });
}

/// In `old[i][j] = now[i][j]; now[i][j] = next[i][j];` an element is met in one turn only.
bool keep_step(const Footprint &one, const Footprint &other) {
  return one.statement.loop == other.statement.loop && one.statement.size == other.statement.size &&
         one.lattice.first == other.lattice.first &&
         std::ranges::equal(one.lattice.steps, other.lattice.steps);
}

bool suit_device(std::span<const Assignment> statements) {
  for (const Assignment &statement : statements) {
    const Footprint written{statement.to, statement};
    if (written.may_repeat() || !written.is_in_managed_block() ||
        (!statement.fills && !Footprint{statement.from, statement}.is_in_managed_block()))
      return false;
    const auto is_independent = [&](const Footprint &other) {
      return keep_step(written, other) || are_apart(written, other);
    };
    for (const Assignment &other : statements)
      if (!is_independent({other.to, other}) ||
          (!other.fills && !is_independent({other.from, other})))
        return false;
  }
  return true;
}

/// With the loops in this order.
Assignment reordered(const Assignment &statement, const Loops &order) {
  Assignment result = statement;
  for (int axis = 0; axis < max_loops; ++axis) {
    result.counts[axis] = statement.counts[order[axis]];
    result.to.steps[axis] = statement.to.steps[order[axis]];
    result.from.steps[axis] = statement.from.steps[order[axis]];
  }
  return result;
}

/// Neighbours in one loop share a launch.
void add_launches(std::span<const Assignment> statements, Backlog &backlog) {
  while (!statements.empty()) {
    const Assignment &first = statements.front();
    const Loops order = Footprint{first.to, first}.loops();
    std::array<Assignment, Assignments::most> group{};
    std::size_t count = 0;
    for (;
         count < std::min(group.size(), statements.size()) && statements[count].loop == first.loop;
         ++count)
      group[count] = reordered(statements[count], order);
    backlog.add(assigning(std::span(group).first(count), backlog.stream));
    statements = statements.subspan(count);
  }
}

} // namespace
} // namespace detail

bool on_device(std::initializer_list<detail::Assignment> statements) {
  detail::Backlog *const backlog = detail::Backlog::putting_off();
  if (backlog == nullptr || !backlog->neighbours.favour_device() ||
      !detail::suit_device({statements.begin(), statements.size()}) || !detail::can_assign())
    return false;
  detail::add_launches({statements.begin(), statements.size()}, *backlog);
  // The program takes the loop to be done.
  backlog->owe_wait();
  return true;
}

} // namespace flatten_rt

#include "copy/endpoint.h"

#include "copy/box.h"
#include "support/workers.h"

#include <atomic>
#include <cstdlib>
#include <vector>

namespace flatten_rt::detail {
namespace {

/// Tables with more entries than this are read by several threads.
constexpr std::size_t entries_per_thread = 64 * KiB;

Pieces table_pieces(Loop loop) {
  loop.width = 1;
  return {loop, entries_per_thread, 1};
}

Hull hull_of_strided(const End &end, const Loop &loop) {
  Hull hull;
  for (const Box &box : Boxes(end, end, loop)) {
    Hull part{number(box.to), number(box.to) + box.run};
    for (const Axis axis : std::span(box.axes, box.rank))
      (axis.to < 0 ? part.low : part.high) += (axis.extent - 1) * axis.to;
    hull = {std::min(hull.low, part.low), std::max(hull.high, part.high)};
  }
  return hull;
}

bool covers(const Block &block, Hull hull) {
  return hull.low >= number(block.start) && hull.high <= number(block.start) + block.size;
}

struct Survey {
  Hull hull;
  bool ascending = true;

  void add(Hull next) {
    ascending &= next.low >= hull.high;
    hull = {std::min(hull.low, next.low), std::max(hull.high, next.high)};
  }
};

Survey survey(const End &table, const Loop &loop) {
  const Pieces pieces = table_pieces(loop);
  std::vector<Survey> parts(pieces.size());
  in_parallel(pieces.size(), [&](std::size_t part) {
    const Piece piece = pieces[part];
    Survey rows;
    for_each_row(piece.of(table), piece.loop,
                 [&](const char *row) { rows.add({number(row), number(row) + loop.width}); });
    parts[part] = rows;
  });
  Survey whole;
  for (const Survey &part : parts) {
    whole.add(part.hull);
    whole.ascending &= part.ascending;
  }
  return whole;
}

struct Location {
  Place place = Place::pageable;
  int device = 0;
  bool operator==(const Location &) const = default;
};

Location locate(const void *address) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess)
    return {};
  switch (attributes.type) {
  case cudaMemoryTypeDevice:
    return {Place::device, attributes.device};
  case cudaMemoryTypeManaged:
    return {Place::managed};
  case cudaMemoryTypeHost:
    return {Place::pinned};
  default:
    return {};
  }
}

bool all_rows_at(Location location, const End &table, const Loop &loop) {
  constexpr std::size_t page = 4 * KiB;
  std::uintptr_t known_page = 0;
  bool same = true;
  for_each_row(table, loop, [&](const char *row) {
    if (same && std::exchange(known_page, number(row) / page) != number(row) / page)
      same = locate(row) == location;
  });
  return same;
}

bool contradicts(Claim claim, Place place) {
  return (claim == Claim::host && place == Place::device) ||
         (claim == Claim::device && place == Place::pageable);
}

/// Turns the end into a strided one if it is a table of evenly spaced rows in one allocation.
/// Separate allocations can be evenly spaced too, but CUDA refuses a copy that spans them.
void try_strides(Endpoint &endpoint, const Loop &loop) {
  const End strided = extrapolate(endpoint.end, loop);
  const Hull hull = hull_of_strided(strided, loop);
  const char *first = static_cast<const char *>(strided.base);
  const bool one_allocation = endpoint.block ? covers(*endpoint.block, hull)
                                             : endpoint.place == Place::pageable &&
                                                   hull.low == number(first) &&
                                                   hull.high - hull.low == byte_count(loop);
  if (one_allocation && agree(endpoint.end, strided, loop))
    endpoint.end = strided;
}

/// CUDA refuses a copy that spans allocations, as in a flat buffer that is registered row by row.
bool is_one_allocation(const Endpoint &strided) {
  if (strided.block)
    return covers(*strided.block, strided.hull);
  const char *const base = static_cast<const char *>(strided.end.base);
  return strided.place == Place::pageable ||
         strided.hull.high <= end_of_allocation(base - (number(base) - strided.hull.low));
}

bool strides_are_disjoint(const End &end, Loop loop) {
  loop.width = round_up(loop.width, grain(end, end));
  const Box box = *Boxes(end, end, loop).begin();
  std::size_t reach = box.run;
  for (const Axis axis : std::span(box.axes, box.rank)) {
    const std::size_t stride = std::abs(axis.to);
    if (stride < reach)
      return false;
    reach += stride * (axis.extent - 1);
  }
  return true;
}

/// Sorts runs of neighbouring rows, and gives up where that would cost more than it could save.
bool table_is_disjoint(const End &table, const Loop &loop) {
  // No other row fits in such a gap, or else it is only what malloc leaves between rows.
  const std::size_t widest_gap = std::max<std::size_t>(loop.width, 32);
  const Pieces pieces = table_pieces(loop);
  const std::size_t most_runs = std::max<std::size_t>(byte_count(loop) / 512, 4096);
  std::vector<std::vector<Hull>> parts(pieces.size());
  std::atomic<std::size_t> found = 0;
  in_parallel(pieces.size(), [&](std::size_t part) {
    const Piece piece = pieces[part];
    std::vector<Hull> runs;
    const std::uintptr_t first = number(row_at(piece.of(table), loop.levels, {}));
    Hull run{first, first};
    for_each_row(piece.of(table), piece.loop, [&](const char *row) {
      if (number(row) - run.high >= widest_gap)
        runs.push_back(std::exchange(run, {number(row)}));
      run.high = number(row) + loop.width;
    });
    runs.push_back(run);
    found += runs.size();
    if (found <= most_runs)
      parts[part] = std::move(runs);
  });
  if (found > most_runs)
    return false;
  std::vector<Hull> runs;
  for (const std::vector<Hull> &part : parts)
    runs.insert(runs.end(), part.begin(), part.end());
  std::ranges::sort(runs, {}, &Hull::low);
  return std::ranges::adjacent_find(runs, &Hull::meets) == runs.end();
}

} // namespace

bool agree(const End &table, const End &strided, const Loop &loop) {
  const Pieces pieces = table_pieces(loop);
  std::atomic<bool> agreed = true;
  in_parallel(pieces.size(), [&](std::size_t part) {
    const Piece piece = pieces[part];
    const End entries = piece.of(table);
    const End expected = piece.of(strided);
    for_each_batch(piece.loop, [&](const Index &index, std::size_t count) {
      std::array<char *, rows_per_batch> rows;
      list_rows(entries, loop.levels, index, {rows.data(), count});
      std::uintptr_t next = number(row_at(expected, loop.levels, index));
      std::uintptr_t differences = 0;
      for (const char *row : std::span(rows.data(), count))
        differences |= number(row) ^ std::exchange(next, next + strided.strides[loop.levels - 1]);
      if (differences != 0)
        agreed = false;
      return agreed.load();
    });
  });
  return agreed;
}

End extrapolate(const End &table, const Loop &loop) {
  End strided{.base = row_at(table, loop.levels, {}), .element_size = table.element_size};
  for (int level = 0; level < loop.levels; ++level) {
    Index next{};
    next[level] = loop.counts[level] > 1 ? 1 : 0;
    strided.strides[level] = static_cast<std::ptrdiff_t>(number(row_at(table, loop.levels, next)) -
                                                         number(strided.base));
  }
  return strided;
}

bool is_mapped(const void *address) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, address) == cudaSuccess &&
         attributes.type == cudaMemoryTypeHost && attributes.devicePointer == address;
}

Endpoint examine(const End &end, const Loop &loop, Claim claim) {
  Endpoint endpoint{.end = end};
  const char *first = end.base != nullptr ? row_at(end, loop.levels, {}) : nullptr;
  if (first == nullptr) {
    endpoint.irregular = true;
    return endpoint;
  }
  const Location location = locate(first);
  endpoint.place = location.place;
  endpoint.device = location.device;
  endpoint.irregular = contradicts(claim, location.place);
  endpoint.block = find_block(first);

  if (is_listed(end))
    try_strides(endpoint, loop);
  if (!is_listed(endpoint.end)) {
    endpoint.hull = hull_of_strided(endpoint.end, loop);
    endpoint.irregular |= !is_one_allocation(endpoint);
    return endpoint;
  }

  const Survey rows = survey(end, loop);
  endpoint.hull = rows.hull;
  endpoint.ascending = rows.ascending;
  if (endpoint.block && !covers(*endpoint.block, rows.hull))
    endpoint.block = nullptr;
  const bool one_place = endpoint.block || (claim == Claim::host && endpoint.on_host());
  endpoint.irregular |= rows.hull.low == 0 || !(one_place || all_rows_at(location, end, loop));
  return endpoint;
}

bool rows_are_disjoint(const Endpoint &endpoint, const Loop &loop) {
  if (!is_listed(endpoint.end))
    return strides_are_disjoint(endpoint.end, loop);
  return endpoint.ascending || table_is_disjoint(endpoint.end, loop);
}

} // namespace flatten_rt::detail

// What the addresses of one end say about how it may be copied.
#pragma once

#include "copy/rows.h"
#include "memory/block.h"

namespace flatten_rt::detail {

enum class Place : unsigned char { pageable, pinned, device, managed };

/// The addresses from `low` up to `high`.
struct Hull {
  std::uintptr_t low = UINTPTR_MAX;
  std::uintptr_t high = 0;

  bool meets(Hull other) const { return low < other.high && other.low < high; }
};

/// What the kind of a copy says about one end.
enum class Claim : unsigned char { host, device, nothing };

struct Endpoint {
  End end; ///< Strided if the table's rows turned out to be evenly spaced.
  Place place = Place::pageable;
  int device = 0;
  Hull hull;
  std::shared_ptr<Block> block; ///< The block that holds every row, if one does.
  bool ascending = false;       ///< Each row of a table lies after the one before.
  /// Rows that are null, outside their allocation, in different places or not where the kind says.
  /// CUDA must see these one by one, and fail or not as it would have.
  bool irregular = false;

  bool on_host() const { return place == Place::pageable || place == Place::pinned; }
  bool kernels_reach(int launching_device) const {
    return place == Place::managed || (place == Place::device && device == launching_device);
  }
};

/// Whether kernels can use this host address as it is.
bool is_mapped(const void *address);

/// The loop is not empty.
Endpoint examine(const End &end, const Loop &loop, Claim claim);

/// Whether the rows provably share no byte, so that they may be written in any order.
bool rows_are_disjoint(const Endpoint &endpoint, const Loop &loop);

/// Whether every row of the table is where `strided` has it.
bool agree(const End &table, const End &strided, const Loop &loop);

/// The strided end that agrees with a table on its first row and on the next along each level.
End extrapolate(const End &table, const Loop &loop);

} // namespace flatten_rt::detail

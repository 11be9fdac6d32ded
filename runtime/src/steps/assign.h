// The kernel that does what the statements of one host loop do.
#pragma once

#include <flatten/detail/assignment.h>

namespace flatten_rt::detail {

/// Statements with the same counts. A thread does each in turn for its indices.
struct Assignments {
  static constexpr int most = 4;
  Assignment statements[most];
  std::ptrdiff_t count;
};

/// Takes Assignments. Its threads stride over the first loop along x, and so on.
const void *assigning_kernel();

} // namespace flatten_rt::detail

// What this process may really use of the machine.
#pragma once

#include <cstddef>
#include <string>

namespace flatten_rt::detail {

struct Limits {
  std::size_t memory; ///< In bytes.
  std::size_t processors;
};

/// `machine` cut down to the limits of the process's cgroups, and shared evenly among the ranks
/// that a launcher has started on this node. `root` stands in for "/".
Limits share_of(Limits machine, const std::string &root);

/// Also heeds the affinity mask. The first call reads a few files, so small jobs should not ask.
const Limits &limits();

std::size_t page_size();
std::size_t physical_memory();

} // namespace flatten_rt::detail

#pragma once

#include "ptx/Module.h"

#include <vector_types.h>

namespace standin::ptx {

struct Launch {
  const Function *kernel;
  dim3 grid, block;
  std::size_t dynamicSharedBytes;
  bool cooperative;
  /// The start of the kernel's frame.
  std::vector<std::byte> parameters;
};

/// Runs the blocks one after another, and each thread of a block until it has to wait. The blocks
/// of a cooperative launch take turns.
void run(const Launch &launch, Memory &memory);

} // namespace standin::ptx

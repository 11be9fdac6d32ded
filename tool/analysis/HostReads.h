// Where kernels are sure to use memory that only the host can reach.
#pragma once

#include "analysis/Residence.h"

namespace flatten::analysis {

struct HostRead {
  const Node *access = nullptr; ///< `p[i]` or `*p`
  Cells cells;
};
std::vector<HostRead> findHostReads(const Context &context);

/// Whether device code can store to the cells.
bool isWrittenByKernel(const Cells &cells, const Context &context);
/// The CUDA copies that read the cells, or that write them.
std::vector<Transfer> cudaCopiesAt(const Cells &cells, bool writing, const Context &context);

} // namespace flatten::analysis

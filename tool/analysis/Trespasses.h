// Where the host or a kernel is sure to use memory that only the other side can reach.
#pragma once

#include "analysis/Residence.h"

namespace flatten::analysis {

struct Trespass {
  const Node *access = nullptr; ///< `p[i]` or `*p`
  Cells cells;

  bool isByKernel() const { return runsOnDevice(access->function); }
};
std::vector<Trespass> findTrespasses(const Context &context);

/// Whether device code can store to the cells.
bool isWrittenByKernel(const Cells &cells, const Context &context);
/// The CUDA copies that read the cells, or that write them.
std::vector<Transfer> cudaCopiesAt(const Cells &cells, bool writing, const Context &context);

} // namespace flatten::analysis

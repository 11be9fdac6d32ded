// On which side of the link memory lies. Managed and pinned memory, and all that is not known, is
// on neither side alone.
#pragma once

#include "analysis/Context.h"

namespace flatten::analysis {

struct Residence {
  explicit Residence(const Context &context);

  Cells deviceOnly;
  Cells hostOnly;
};

/// The cudaFree calls that may be given the memory. Empty if anything else could release it, or
/// rely on its being an allocation of its own.
std::optional<std::vector<const Node *>> cudaFreesOf(const Cells &memory, const Context &context);
/// The same for `free` and `delete`.
std::optional<std::vector<const Node *>> hostFreesOf(const Cells &memory, const Context &context);

bool isDeviceOnly(const Decl *function);

} // namespace flatten::analysis

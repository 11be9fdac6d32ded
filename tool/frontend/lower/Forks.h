// One body for a function that nvcc's two passes compile differently.
//
// What both compile alike stands once. The rest stands in a fork:
//
//     If(Builtin "__CUDA_ARCH__", the device's statements, the host's statements)
//
// The If, its condition and the Blocks that hold its sides are implicit and have no range. A text
// that means two things, through a macro say, is on both sides, and so are the variables that it
// declares. No variable is used outside the side that declares it.
#pragma once

#include "frontend/lower/Linker.h"

namespace flatten {

/// Whether the two were lowered from one text, and mean the same.
bool areAlike(const Node *host, const Node *device);

struct JoinedBody {
  Node *body = nullptr;
  /// Where the statements stand that only the device has.
  std::vector<Range> deviceStatements;
  /// False if a fork cannot say it all: a lambda's one body cannot capture the variables of two
  /// sides, and a member initializer is no statement.
  bool isExact = true;
};

/// Takes nodes from both Blocks, which must not be numbered yet.
JoinedBody joinBodies(const Node *host, const Node *device, const Type *conditionType,
                      Linker &linker);

} // namespace flatten

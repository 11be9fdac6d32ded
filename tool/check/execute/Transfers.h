// Copies and fills that the host starts.
#pragma once

#include "check/execute/Library.h"

namespace flatten::checker {

struct End {
  Value address;
  const Node *node = nullptr; ///< Null if the pointer's type is not in sight.
  Value pitch;
  Value sliceHeight{1};
  const Node *pitchNode = nullptr;
};

/// Records it, and carries it out. The ends are the destination and, for a copy, the source.
void transfer(const LibraryCall &call, Transfer shape, llvm::ArrayRef<End> ends);

/// `cudaMallocArray`, and the copies to and from what it gives.
std::optional<Value> runCudaArrayCall(const LibraryCall &call);
/// Empty unless the handle is of an array whose shape is known. The position is in elements.
std::optional<End> endInCudaArray(Machine &machine, const Value &handle, const Axes &position);
/// In bytes; 0 if it is not known.
Int elementSizeOfCudaArray(Machine &machine, const Value &handle);

} // namespace flatten::checker

// The calls of the C library and the CUDA runtime that make, move and release memory.
#pragma once

#include "analysis/Expressions.h"

#include <optional>

namespace flatten::analysis {

enum class Space : std::uint8_t { Host, Pinned, Device, Managed };

struct Allocation {
  const Node *call = nullptr;
  Space space = Space::Host;
  /// Where a CUDA call stores its result. Null if the result is the call's value.
  const Node *destination = nullptr;
  Product size;
  bool countsElements = false; ///< `new[]`; the others count bytes.
  bool isZeroed = false;
  bool throws = false;
  bool isPitched = false;
  /// No flag, initializer or placement that one block could not stand in for.
  bool isPlain = true;
};
std::optional<Allocation> asAllocation(const Node *node);

/// False for a `new[]` that runs constructors, or that the program may have replaced.
bool usesStandardAllocator(const Allocation &allocation, const Program &program);

struct Release {
  const Node *pointer = nullptr;
  bool byCuda = false;
};
std::optional<Release> asRelease(const Node *node);

/// A copy of one run of bytes, or with no source a memset.
struct Transfer {
  const Node *call = nullptr;
  const Node *destination = nullptr;
  const Node *source = nullptr;
  const Node *value = nullptr;
  const Node *bytes = nullptr;
  const Node *kind = nullptr;
  const Node *stream = nullptr; ///< Set for every asynchronous call.
  bool byCuda = true;
  bool toSymbol = false;
  bool fromSymbol = false;

  bool isUpload() const { return kind && kind->constant == 1; }
  bool isDownload() const { return kind && kind->constant == 2; }
};
std::optional<Transfer> asTransfer(const Node *node);

/// Also by way of the runtime, in a program that was rewritten before.
bool makesManagedMemory(const Node *node);
/// Advice about where managed memory should live, which changes no result.
bool isMigrationHint(const Node *node);
/// A call that needs the start of an allocation, or takes it over.
bool needsWholeAllocation(const Node *call);
/// A call that behaves differently on pinned memory.
bool observesPinning(const Node *call);
/// A call that makes no demand on the alignment of its arguments.
bool takesAnyAlignment(const Node *call);
/// A launch that takes the address of its kernel and an array of its arguments.
bool launchesByAddress(const Node *call);
bool isCudaCall(const Node *node);
bool isRuntimeCall(const Node *node);

} // namespace flatten::analysis

// The calls of the C library and the CUDA runtime that make, move and release memory.
#pragma once

#include "analysis/Expressions.h"
#include "analysis/Library.h"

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
  bool waits = false; ///< For the whole device.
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
  bool isWithinDevice() const { return kind && kind->constant == 3; }
};
std::optional<Transfer> asTransfer(const Node *node);

/// A copy of `height` runs of bytes that lie a pitch apart.
struct PlaneCopy {
  const Node *destination = nullptr;
  const Node *destinationPitch = nullptr;
  const Node *source = nullptr;
  const Node *sourcePitch = nullptr;
  const Node *width = nullptr;
  const Node *height = nullptr;
};
std::optional<PlaneCopy> asPlaneCopy(const Node *node);

/// `__builtin_expect(x, y)` stands for x.
bool isBranchHint(const Node *node);

} // namespace flatten::analysis

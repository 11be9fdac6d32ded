// What every CUDA device since compute capability 3.0 has in common.
#pragma once

#include "check/execute/Trace.h"

namespace flatten::checker::limits {

constexpr Int warpSize = 32;
constexpr Int threadsPerBlock = 1024;
constexpr std::array<Int, 3> blockSize{1024, 1024, 64};
constexpr std::array<Int, 3> gridSize{INT32_MAX, 65535, 65535};
/// Unless the program asks for more.
constexpr Int sharedBytes = 48 * 1024;
/// `cudaMallocPitch` rounds a row up to a multiple of this.
constexpr Int pitchAlignment = 512;

/// A size that must be positive and at most `most`.
struct Bound {
  std::string name;
  Value value;
  Int most = 0;
};

inline std::vector<Bound> boundsOnShape(const Launch &launch) {
  std::vector<Bound> bounds;
  Term threads = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    bounds.push_back({std::string("gridDim.") + letter, launch.grid[axis], gridSize[axis]});
    bounds.push_back({std::string("blockDim.") + letter, launch.block[axis], blockSize[axis]});
    threads = threads * launch.block[axis].term;
  }
  bounds.push_back({"the number of threads in a block", {threads}, threadsPerBlock});
  return bounds;
}

inline Term isRefused(const Launch &launch, bool hasRaisedSharedLimit) {
  Term refused = hasRaisedSharedLimit ? Term(0) : below(sharedBytes, launch.sharedBytes.term);
  for (const Bound &bound : boundsOnShape(launch))
    refused = refused || below(bound.value.term, 1) || below(bound.most, bound.value.term);
  return refused;
}

} // namespace flatten::checker::limits

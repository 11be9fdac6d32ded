// Copies within a device. Each returns the launch's error, and leaves any earlier one pending.
#pragma once

#include <flatten/detail/config.h>

#include <cuda_runtime_api.h>

namespace flatten_rt::detail {

/// One dimension of a copy, with the bytes that a step covers in each end.
struct Axis {
  std::size_t extent;
  std::ptrdiff_t to;
  std::ptrdiff_t from;
};

/// A copy between two strided ends, in as few dimensions as it has.
struct Box {
  char *to;
  const char *from;
  std::size_t run; ///< Bytes that are contiguous in both ends.
  int rank;
  Axis axes[max_rank]; ///< The destination's innermost first.
};

/// Makes CUDA load every kernel now, and not at its first launch.
cudaError_t load_each_kernel();

cudaError_t launch_copy(const Box &box, cudaStream_t stream);

/// A copy between rows at arbitrary addresses and a buffer that holds them one after another.
struct RowList {
  char *const *addresses; ///< In device memory.
  std::size_t count;
  std::size_t width;
  std::size_t address_bits; ///< All the addresses or-ed together, for their alignment.
  char *packed;
  bool unpacks; ///< Whether the rows are the destination.
};

cudaError_t launch_copy(const RowList &list, cudaStream_t stream);

} // namespace flatten_rt::detail

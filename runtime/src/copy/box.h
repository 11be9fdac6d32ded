// Copies between two strided ends, by the copy engines or by a kernel.
#pragma once

#include "copy/kernels.h"
#include "copy/rows.h"
#include "support/context.h"

#include <functional>

namespace flatten_rt::detail {

/// The boxes that make up a copy: one, and a second when the width ends inside an element of a
/// transposed end. Their order is not the loop's, so destination rows must not overlap.
class Boxes {
public:
  Boxes(const End &destination, const End &source, const Loop &loop);

  const Box *begin() const { return boxes.data(); }
  const Box *end() const { return boxes.data() + count; }

private:
  std::array<Box, 2> boxes;
  std::size_t count = 0;
};

/// `height` runs that one CUDA call can move.
struct Plane {
  char *to;
  const char *from;
  std::size_t run;
  Axis rows; ///< With an extent of 1, its strides mean nothing.
};

cudaError_t for_each_plane(const Boxes &boxes, const std::function<cudaError_t(Plane)> &action);

/// Whether the copy engines would spend nearly all their time on bytes, not on calls and rows.
bool suits_copy_engine(const Boxes &boxes, bool pageable = false);

enum class Completion : unsigned char {
  blocking, ///< As cudaMemcpy.
  ordered,  ///< As cudaMemcpy between devices or within one, which does not wait.
  queued,   ///< As cudaMemcpyAsync.
};

cudaError_t copy_by_engine(const Boxes &boxes, cudaMemcpyKind kind, cudaStream_t stream,
                           Completion completion);

/// Up to this, transposing on the CPU takes less than the extra calls of a kernel's route.
constexpr std::size_t most_mirrored_elements = 8 * KiB;

/// Loading a kernel waits for every kernel that is running, which a copy must never do: one may be
/// waiting for the copy. So allocations load them, and a copy uses them only if they are there.
void load_kernels(const Context &context);
bool kernels_are_loaded();

/// Both ends must be within reach of the current device. The copy is queued.
cudaError_t copy_by_kernel(const Boxes &boxes, cudaStream_t stream);

} // namespace flatten_rt::detail

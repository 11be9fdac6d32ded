// The distance between neighbours in one dimension, and what subscripts do with it.
#pragma once

#include "config.h"

#ifdef FLATTEN_CHECK_BOUNDS
#include "checked_stride.h"
#else

namespace flatten_rt {
namespace detail {

/// Signed and 64 bits wide, so `i * stride + j` is exact whatever the types of `i` and `j`.
using Stride = std::ptrdiff_t;

template <class T> using Row = T *;

FLATTEN_ANYWHERE constexpr Stride make_stride(std::ptrdiff_t elements, std::ptrdiff_t /*extent*/,
                                              std::ptrdiff_t /*columns*/) {
  return elements;
}

/// The stride of a view whose origin has moved along this dimension.
FLATTEN_ANYWHERE constexpr Stride shifted(Stride stride, std::ptrdiff_t /*steps*/) {
  return stride;
}

/// The same for a move along the rows.
FLATTEN_ANYWHERE constexpr Stride with_first_column(Stride stride, std::ptrdiff_t /*first*/) {
  return stride;
}

/// The offset of a subscript in the dimension that is stored innermost.
FLATTEN_ANYWHERE constexpr std::ptrdiff_t column(Stride /*pitch*/, std::ptrdiff_t index) {
  return index;
}

/// The strides of `rows` cut into planes: between planes, and between the rows of one.
FLATTEN_ANYWHERE constexpr Stride across_planes(Stride rows, std::ptrdiff_t rows_per_plane) {
  return rows * rows_per_plane;
}
FLATTEN_ANYWHERE constexpr Stride within_plane(Stride rows, std::ptrdiff_t /*rows_per_plane*/) {
  return rows;
}

template <class T> FLATTEN_ANYWHERE constexpr Row<T> make_row(T *first, Stride /*pitch*/) {
  return first;
}

} // namespace detail
} // namespace flatten_rt

#endif

namespace flatten_rt {
namespace detail {

/// The extent of a dimension whose subscripts cannot be checked.
constexpr std::ptrdiff_t unknown_extent = -1;

} // namespace detail
} // namespace flatten_rt

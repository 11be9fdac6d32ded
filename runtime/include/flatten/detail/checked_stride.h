// stride.h under -DFLATTEN_CHECK_BOUNDS: strides carry extents, and `i * stride + j` checks both
// subscripts.
#pragma once

#include "config.h"

#include <cstdio>
#include <cstdlib>

namespace flatten_rt {
namespace FLATTEN_VIEW_NAMESPACE {

/// The valid subscripts of one dimension.
struct Bounds {
  std::ptrdiff_t first;  ///< Not zero once the view has been offset.
  std::ptrdiff_t extent; ///< Negative if unknown.

  FLATTEN_ANYWHERE constexpr std::ptrdiff_t check(std::ptrdiff_t index) const {
    if (extent >= 0 && (index < first || index - first >= extent))
      fail(index - first);
    return index;
  }

  FLATTEN_ANYWHERE void fail(long long index) const {
#ifdef __CUDA_ARCH__
    printf("flatten: index %lld is outside extent %lld in thread (%u,%u,%u) of block (%u,%u,%u)\n",
           index, static_cast<long long>(extent), threadIdx.x, threadIdx.y, threadIdx.z, blockIdx.x,
           blockIdx.y, blockIdx.z);
    __trap();
#else
    std::fprintf(stderr, "flatten: index %lld is outside extent %lld in a host thread\n", index,
                 static_cast<long long>(extent));
    std::abort();
#endif
  }
};

/// A sum of `i * stride` terms and of those of the innermost subscript, which is checked once
/// whole.
struct CheckedOffset {
  std::ptrdiff_t elements;
  Bounds columns;
  std::ptrdiff_t column = 0;
  bool has_column = false;

  FLATTEN_ANYWHERE constexpr operator std::ptrdiff_t() const {
    return elements + (has_column ? columns.check(column) : 0);
  }
  FLATTEN_ANYWHERE constexpr CheckedOffset operator+(CheckedOffset other) const {
    return {elements + other.elements, columns};
  }
  template <class Index> FLATTEN_ANYWHERE constexpr CheckedOffset operator+(Index index) const {
    return {elements, columns, column + static_cast<std::ptrdiff_t>(index), true};
  }
  template <class Index> FLATTEN_ANYWHERE constexpr CheckedOffset operator-(Index index) const {
    return {elements, columns, column - static_cast<std::ptrdiff_t>(index), true};
  }
};

struct CheckedStride {
  std::ptrdiff_t elements;
  Bounds bounds;
  Bounds columns;

  FLATTEN_ANYWHERE constexpr operator std::ptrdiff_t() const { return elements; }
};

template <class Index>
FLATTEN_ANYWHERE constexpr CheckedOffset operator*(Index index, CheckedStride stride) {
  return {stride.bounds.check(static_cast<std::ptrdiff_t>(index)) * stride.elements,
          stride.columns};
}

/// A row pointer that checks the subscript applied to it.
template <class T> struct CheckedRow {
  T *first;
  Bounds columns;

  FLATTEN_ANYWHERE constexpr operator T *() const { return first; }
  template <class Other> FLATTEN_ANYWHERE explicit operator Other *() const {
    return reinterpret_cast<Other *>(const_cast<std::remove_cv_t<T> *>(first));
  }
  FLATTEN_ANYWHERE constexpr T *operator->() const { return first; }
  template <class Index> FLATTEN_ANYWHERE constexpr T &operator[](Index index) const {
    return first[columns.check(static_cast<std::ptrdiff_t>(index))];
  }
};

} // namespace FLATTEN_VIEW_NAMESPACE

namespace detail {

using Stride = CheckedStride;

template <class T> using Row = CheckedRow<T>;

FLATTEN_ANYWHERE constexpr Stride make_stride(std::ptrdiff_t elements, std::ptrdiff_t extent,
                                              std::ptrdiff_t columns) {
  return {elements, {0, extent}, {0, columns}};
}

FLATTEN_ANYWHERE constexpr Stride shifted(Stride stride, std::ptrdiff_t steps) {
  stride.bounds.first -= steps;
  return stride;
}

FLATTEN_ANYWHERE constexpr Stride with_first_column(Stride stride, std::ptrdiff_t first) {
  stride.columns.first += first;
  return stride;
}

FLATTEN_ANYWHERE constexpr std::ptrdiff_t column(Stride pitch, std::ptrdiff_t index) {
  return pitch.columns.check(index);
}

FLATTEN_ANYWHERE constexpr Stride across_planes(Stride rows, std::ptrdiff_t rows_per_plane) {
  const bool known = rows.bounds.first == 0 && rows.bounds.extent >= 0 && rows_per_plane > 0;
  return make_stride(rows.elements * rows_per_plane,
                     known ? (rows.bounds.extent + rows_per_plane - 1) / rows_per_plane : -1,
                     rows.columns.extent);
}
FLATTEN_ANYWHERE constexpr Stride within_plane(Stride rows, std::ptrdiff_t rows_per_plane) {
  return make_stride(rows.elements, rows_per_plane, rows.columns.extent);
}

template <class T> FLATTEN_ANYWHERE constexpr Row<T> make_row(T *first, Stride pitch) {
  return {first, pitch.columns};
}

} // namespace detail
} // namespace flatten_rt

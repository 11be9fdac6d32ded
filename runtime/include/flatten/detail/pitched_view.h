// The row-major view that stands in for a T**, T***, ...
#pragma once

#include "restrict.h"
#include "storage.h"

namespace flatten_rt {
namespace FLATTEN_VIEW_NAMESPACE {

/// `a[i][j]` is `a.data[i * a.pitch + j]`. Like a pointer, a view owns nothing, starts
/// uninitialised, and may be copied as bytes.
template <class T, int Rank> struct Pitched : Storage<T, Rank> {
  Pitched() = default;
  FLATTEN_ANYWHERE constexpr Pitched(std::nullptr_t) : Storage<T, Rank>{} {}
  FLATTEN_ANYWHERE constexpr explicit Pitched(Storage<T, Rank> storage)
      : Storage<T, Rank>(storage) {}
  template <class Source, detail::IfAddsQualifiers<Source, T> = 0>
  FLATTEN_ANYWHERE constexpr Pitched(const Pitched<Source, Rank> &other)
      : Storage<T, Rank>(detail::convert<T, Rank>(other)) {}

  FLATTEN_ANYWHERE constexpr std::size_t pitch_bytes() const {
    return static_cast<std::size_t>(this->pitch) * sizeof(T);
  }

  /// A row pointer, or a view of one rank less.
  FLATTEN_ANYWHERE constexpr auto operator[](std::ptrdiff_t index) const {
    Storage<T, Rank> moved = *this;
    moved.data += index * detail::stride(moved, 0);
    return Pitched::without_outermost(moved);
  }
  FLATTEN_ANYWHERE constexpr auto operator*() const { return (*this)[0]; }

  FLATTEN_ANYWHERE constexpr Pitched &operator+=(std::ptrdiff_t steps) {
    detail::Stride &outermost = detail::stride(*this, 0);
    this->data += steps * static_cast<std::ptrdiff_t>(outermost);
    outermost = detail::shifted(outermost, steps);
    return *this;
  }
  FLATTEN_ANYWHERE constexpr Pitched &operator-=(std::ptrdiff_t steps) { return *this += -steps; }
  FLATTEN_ANYWHERE constexpr Pitched &operator++() { return *this += 1; }
  FLATTEN_ANYWHERE constexpr Pitched &operator--() { return *this -= 1; }
  FLATTEN_ANYWHERE constexpr Pitched operator++(int) { return ++*this - 1; }
  FLATTEN_ANYWHERE constexpr Pitched operator--(int) { return --*this + 1; }

  FLATTEN_ANYWHERE friend constexpr Pitched operator+(Pitched array, std::ptrdiff_t steps) {
    return array += steps;
  }
  FLATTEN_ANYWHERE friend constexpr Pitched operator+(std::ptrdiff_t steps, Pitched array) {
    return array += steps;
  }
  FLATTEN_ANYWHERE friend constexpr Pitched operator-(Pitched array, std::ptrdiff_t steps) {
    return array -= steps;
  }

  FLATTEN_ANYWHERE constexpr explicit operator bool() const { return this->data != nullptr; }
  FLATTEN_ANYWHERE friend constexpr bool operator==(Pitched left, Pitched right) {
    return left.data == right.data;
  }
  FLATTEN_ANYWHERE friend constexpr bool operator!=(Pitched left, Pitched right) {
    return left.data != right.data;
  }

private:
  FLATTEN_ANYWHERE static constexpr detail::Row<T> without_outermost(Storage<T, 2> storage) {
    return detail::make_row(storage.data, storage.pitch);
  }
  template <int Higher>
  FLATTEN_ANYWHERE static constexpr Pitched<T, Higher - 1>
  without_outermost(Storage<T, Higher> storage) {
    return Pitched<T, Higher - 1>(detail::convert<T, Higher - 1>(storage));
  }
};

} // namespace FLATTEN_VIEW_NAMESPACE

/// A view of memory that the program owns. Strides are in elements, outermost first.
template <class T, class... Strides>
FLATTEN_ANYWHERE constexpr Pitched<T, 1 + sizeof...(Strides)> view(T *base, Strides... strides) {
  const std::ptrdiff_t elements[] = {static_cast<std::ptrdiff_t>(strides)...};
  Pitched<T, 1 + sizeof...(Strides)> result = nullptr;
  result.data = base;
#ifndef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated())
    detail::watch_for_stopped_kernels();
#endif
  for (int dimension = 0; dimension < static_cast<int>(sizeof...(Strides)); ++dimension)
    detail::stride(result, dimension) =
        detail::make_stride(elements[dimension], detail::unknown_extent, detail::unknown_extent);
  return result;
}

/// `rows` with its outermost dimension cut into planes.
template <class T, int Rank>
FLATTEN_ANYWHERE constexpr Pitched<T, Rank + 1> view(Pitched<T, Rank> rows,
                                                     std::ptrdiff_t rows_per_plane) {
  Pitched<T, Rank + 1> result(detail::convert<T, Rank + 1>(rows));
  detail::stride(result, 0) = detail::across_planes(detail::stride(rows, 0), rows_per_plane);
  detail::stride(result, 1) = detail::within_plane(detail::stride(rows, 0), rows_per_plane);
  return result;
}

/// The same elements under other subscripts: what was `array[0][0]` is at `firsts...` in the
/// result.
template <class T, int Rank, class... Firsts>
FLATTEN_ANYWHERE constexpr Pitched<T, Rank> starting_at(Pitched<T, Rank> array, Firsts... firsts) {
  static_assert(sizeof...(Firsts) == Rank, "give the first subscript of each dimension");
  const std::ptrdiff_t first[] = {static_cast<std::ptrdiff_t>(firsts)...};
  if (!array)
    return array;
  for (int dimension = 0; dimension < Rank - 1; ++dimension) {
    detail::Stride &stride = detail::stride(array, dimension);
    array.data -= first[dimension] * static_cast<std::ptrdiff_t>(stride);
    stride = detail::with_first_column(detail::shifted(stride, -first[dimension]), first[Rank - 1]);
  }
  array.data -= first[Rank - 1];
  return array;
}

} // namespace flatten_rt

// The view that stores one of the outer dimensions innermost.
#pragma once

#include "storage.h"

namespace flatten_rt {
namespace FLATTEN_VIEW_NAMESPACE {

/// A transposed array with its first `Dimension` subscripts applied.
template <class T, int Rank, int Inner, int Dimension> struct Subscripted {
  Storage<T, Rank> storage;

  FLATTEN_ANYWHERE constexpr decltype(auto) operator[](std::ptrdiff_t index) const {
    Storage<T, Rank> moved = storage;
    if (Dimension == Inner)
      moved.data += detail::column(moved.pitch, index);
    else
      moved.data += index * detail::stride(moved, detail::stored_position(Dimension, Inner, Rank));
    return Subscripted::next(moved, std::integral_constant<bool, Dimension == Rank - 1>());
  }

private:
  FLATTEN_ANYWHERE static constexpr T &next(Storage<T, Rank> moved, std::true_type /*last*/) {
    return *moved.data;
  }
  FLATTEN_ANYWHERE static constexpr Subscripted<T, Rank, Inner, Dimension + 1>
  next(Storage<T, Rank> moved, std::false_type /*last*/) {
    return {moved};
  }
};

/// Dimension `Inner` is stored innermost and the others keep their order: with rank 3 and Inner 0,
/// `t[i][j][k]` is `t.data[j * t.slice + k * t.pitch + i]`. There are no row pointers.
template <class T, int Rank, int Inner> struct Transposed : Storage<T, Rank> {
  static_assert(Inner >= 0 && Inner < Rank - 1, "Inner is one of the outer dimensions");

  Transposed() = default;
  FLATTEN_ANYWHERE constexpr Transposed(std::nullptr_t) : Storage<T, Rank>{} {}
  template <class Source, detail::IfAddsQualifiers<Source, T> = 0>
  FLATTEN_ANYWHERE constexpr Transposed(const Transposed<Source, Rank, Inner> &other)
      : Storage<T, Rank>(detail::convert<T, Rank>(other)) {}

  FLATTEN_ANYWHERE constexpr std::size_t pitch_bytes() const {
    return static_cast<std::size_t>(this->pitch) * sizeof(T);
  }

  FLATTEN_ANYWHERE constexpr auto operator[](std::ptrdiff_t index) const {
    return Subscripted<T, Rank, Inner, 0>{*this}[index];
  }

  FLATTEN_ANYWHERE constexpr explicit operator bool() const { return this->data != nullptr; }
  FLATTEN_ANYWHERE friend constexpr bool operator==(Transposed left, Transposed right) {
    return left.data == right.data;
  }
  FLATTEN_ANYWHERE friend constexpr bool operator!=(Transposed left, Transposed right) {
    return left.data != right.data;
  }
};

} // namespace FLATTEN_VIEW_NAMESPACE

namespace detail {
Placement adopt_transposed(void *base, std::size_t element_size, int rank, int inner,
                           const std::size_t *extents);
} // namespace detail

/// A transposed view of the program's own cudaMalloc block, which has exactly these (logical)
/// extents and no contents yet. `copy_flat` knows the block's shape until `device_free(base)`.
template <int Inner, class T, class... Extents>
Transposed<T, sizeof...(Extents), Inner> transposed_view(T *base, Extents... extents) {
  const std::size_t logical[] = {detail::iterations(extents)...};
  Transposed<T, sizeof...(Extents), Inner> result = nullptr;
  detail::assign(result, detail::adopt_transposed(detail::untyped(base), sizeof(T),
                                                  sizeof...(Extents), Inner, logical));
  return result;
}

/// The pointer to such a block. It converts to no other, since code that took the block for rows
/// would find columns.
template <class T> struct TransposedBlock {
  T *columns;

  TransposedBlock() = default;
  FLATTEN_ANYWHERE constexpr TransposedBlock(std::nullptr_t) : columns(nullptr) {}

  FLATTEN_ANYWHERE constexpr explicit operator bool() const { return columns != nullptr; }
  FLATTEN_ANYWHERE friend constexpr bool operator==(TransposedBlock left, TransposedBlock right) {
    return left.columns == right.columns;
  }
  FLATTEN_ANYWHERE friend constexpr bool operator!=(TransposedBlock left, TransposedBlock right) {
    return left.columns != right.columns;
  }
};

template <int Inner, class T, class... Extents>
Transposed<T, sizeof...(Extents), Inner> transposed_view(TransposedBlock<T> block,
                                                         Extents... extents) {
  return flatten_rt::transposed_view<Inner>(block.columns, extents...);
}

} // namespace flatten_rt

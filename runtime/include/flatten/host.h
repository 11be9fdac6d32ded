// Host arrays in one block. Needs no CUDA header.
#pragma once

#include "detail/allocation.h"
#include "detail/end.h"
#include "detail/release.h"
#include "pitched.h"

namespace flatten_rt {
namespace detail {
void pin_block(const void *address);
void *first_of_block(const End &table, std::size_t rows, std::size_t width);
std::size_t row_stride(const void *address);
} // namespace detail

/// Allocates `counts...` rows of `width` in one block, for `&view` or for the program's own
/// top-level table, which it fills. The width is in elements, `bytes(n)` or `widths(f)`. Returns
/// null only on failure.
template <unsigned Options = 0, class Target, class... Extents>
void *host_alloc(Target *target, Extents... counts_and_width) {
  return detail::allocate_into(detail::Space::host, Options, target, counts_and_width...).base;
}

/// A flat block that counts as one row.
template <class T, unsigned Options = 0, class Width> T *host_block(Width width) {
  T *row = nullptr;
  flatten_rt::host_alloc<Options>(&row, 1, width);
  return row;
}

/// Releases `counts...` rows of a view (all, without counts) or the rows that a table points to.
/// A block goes when its last row does. The top-level table stays the program's to free.
template <class Array, class... Counts> void host_free(const Array &array, Counts... counts) {
  detail::release(detail::Deallocator::host, array, counts...);
}

/// Releases the row that holds `address`. Memory that is in no block goes to `free`.
inline void host_free_row(const volatile void *address) {
  detail::release_row(detail::Deallocator::host, address);
}

/// Returns `address`, having registered its block with CUDA if that pays. For the host end of a
/// synchronous copy.
template <class Pointer> Pointer pinned(Pointer address) {
  detail::pin_block(detail::untyped(address));
  return address;
}

/// `table[0]`, as the host end of a synchronous copy of `width_bytes` from each of `rows` rows.
/// Ends the program unless they follow one another evenly in one block. Registers it if that pays.
template <class Table, class Rows>
auto block_of(const Table &table, Rows rows, std::size_t width_bytes) {
  using Row = std::decay_t<decltype(table[0])>;
  return static_cast<Row>(
      detail::first_of_block(detail::describe<1>(table), detail::iterations(rows), width_bytes));
}

/// The bytes between rows in the block that holds `address`.
inline std::size_t host_pitch(const volatile void *address) {
  return detail::row_stride(detail::untyped(address));
}

} // namespace flatten_rt

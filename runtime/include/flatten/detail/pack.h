// Lays rows end to end in a flat host buffer. The `extents` are none for all of a nested vector, or
// the number of rows and that of columns, which may be a function of the row.
#pragma once

#include "../pitched.h"

namespace flatten_rt {
namespace detail {

template <class Columns>
auto columns_of(Columns columns, std::size_t row, int /*preferred*/)
    -> decltype(detail::iterations(columns(row))) {
  return detail::iterations(columns(row));
}
template <class Columns> std::size_t columns_of(Columns columns, std::size_t /*row*/, long) {
  return detail::iterations(columns);
}

/// Gives `visit` the start, the length and the flat position of each row that is not empty.
template <class Table, class Visit, class Rows, class Columns>
std::size_t each_row(Table &table, Visit visit, Rows rows, Columns columns) {
  std::size_t position = 0;
  for (std::size_t row = 0; row < detail::iterations(rows); ++row) {
    const std::size_t length = detail::columns_of(columns, row, 0);
    if (length != 0)
      visit(&table[row][0], length, position);
    position += length;
  }
  return position;
}
template <class Table, class Visit> std::size_t each_row(Table &table, Visit visit) {
  return detail::each_row(table, visit, table.size(),
                          [&](std::size_t row) { return table[row].size(); });
}

} // namespace detail

/// Copies the rows into `flat`, and gives the number of elements.
template <class T, class Table, class... Extents>
std::size_t pack(T *flat, const Table &table, Extents... extents) {
  const auto copy = [=](const T *row, std::size_t length, std::size_t position) {
    __builtin_memcpy(flat + position, row, length * sizeof(T));
  };
  return detail::each_row(table, copy, extents...);
}

/// The reverse.
template <class Table, class T, class... Extents>
std::size_t unpack(Table &&table, const T *flat, Extents... extents) {
  const auto copy = [=](T *row, std::size_t length, std::size_t position) {
    __builtin_memcpy(row, flat + position, length * sizeof(T));
  };
  return detail::each_row(table, copy, extents...);
}

/// Appends the rows to a vector, which grows at most once.
template <class Vector, class Table, class... Extents>
void append(Vector &flat, const Table &table, Extents... extents) {
  const auto skip = [](const void *, std::size_t, std::size_t) {};
  const std::size_t count = flat.size() + detail::each_row(table, skip, extents...);
  if (count > flat.capacity())
    flat.reserve(count > 2 * flat.size() ? count : 2 * flat.size());
  const auto add = [&](const auto *row, std::size_t length, std::size_t) {
    flat.insert(flat.end(), row, row + length);
  };
  detail::each_row(table, add, extents...);
}

} // namespace flatten_rt

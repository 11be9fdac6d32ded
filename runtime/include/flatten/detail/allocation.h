// Turns the arguments of an allocation into plain data for the library.
#pragma once

#include "../pitched.h"

namespace flatten_rt {

/// Options of an allocation; combine them with `|`.
constexpr unsigned dense = 1U << 0;        ///< No padding between rows.
constexpr unsigned aligned = 1U << 1;      ///< Rows as aligned as separate allocations would be.
constexpr unsigned zeroed = 1U << 2;       ///< host_alloc: as calloc.
constexpr unsigned throwing = 1U << 3;     ///< host_alloc: std::bad_alloc in place of null.
constexpr unsigned never_pin = 1U << 4;    ///< host_alloc: never registered with CUDA.
constexpr unsigned managed = 1U << 5;      ///< host_alloc: managed memory in place of host memory.
constexpr unsigned device_first = 1U << 6; ///< Managed memory that no host loop fills.

namespace detail {

enum class Space : unsigned char { host, device, managed, pinned };

struct Bytes {
  std::size_t count;
};

struct RowsFrom {
  std::size_t first, end;
};

template <class Function> struct Widths {
  Function bytes_of_row;
};

struct Request {
  Space space;
  unsigned options;
  std::size_t element_size;
  std::size_t alignment;
  int rank;
  int inner;                     ///< The dimension to store innermost.
  std::size_t extents[max_rank]; ///< Logical; the last is the width in elements.
  std::size_t unused[max_rank];  ///< How many at the start of each are never released.
  bool has_table;
  void *table;
  std::size_t (*bytes_of_row)(void *function, std::size_t row); ///< Null unless jagged.
  void *function;
};

/// Returns a cudaError_t. On failure `placement` and the table's entries are null.
int allocate(const Request &request, Placement &placement);

template <class Width> void set_width(Request &request, Width elements) {
  request.extents[request.rank - 1] = static_cast<std::size_t>(elements);
}
inline void set_width(Request &request, Bytes width) {
  request.extents[request.rank - 1] =
      width.count / request.element_size + (width.count % request.element_size != 0 ? 1 : 0);
}
template <class Function> void set_width(Request &request, Widths<Function> &widths) {
  request.function = &widths.bytes_of_row;
  request.bytes_of_row = [](void *function, std::size_t row) {
    return static_cast<std::size_t>((*static_cast<Function *>(function))(row));
  };
}

template <class Count> void set_count(Request &request, int level, Count count) {
  request.extents[level] = detail::iterations(count);
}
inline void set_count(Request &request, int level, RowsFrom count) {
  request.extents[level] = count.end;
  request.unused[level] = count.first;
}

template <class Width> void set_extents(Request &request, Width &width) {
  detail::set_width(request, width);
}
template <class Count, class Next, class... Rest>
void set_extents(Request &request, Count &count, Next &next, Rest &...rest) {
  detail::set_count(request, request.rank - 2 - static_cast<int>(sizeof...(Rest)), count);
  detail::set_extents(request, next, rest...);
}

template <class T, class... Extents>
Request make_request(Space space, unsigned options, Extents &...extents) {
  static_assert(sizeof...(Extents) <= max_rank, "an array has at most 8 dimensions");
  Request request{};
  request.space = space;
  request.options = std::is_void<T>::value ? options | aligned : options;
  request.element_size = sizeof(Element<T>);
  request.alignment = alignof(Element<T>);
  request.rank = sizeof...(Extents);
  request.inner = request.rank - 1;
  detail::set_extents(request, extents...);
  return request;
}

struct Allocation {
  int error;
  void *base;
};

template <int Inner, class T, int Rank, class... Extents>
Allocation allocate_view(Space space, unsigned options, Storage<T, Rank> &target,
                         Extents &...extents) {
  static_assert(sizeof...(Extents) == Rank, "give one extent for each dimension of the view");
  Request request = detail::make_request<T>(space, options, extents...);
  request.inner = Inner;
  Placement placement{};
  const int error = detail::allocate(request, placement);
  detail::assign(target, placement);
  return {error, placement.base};
}

template <class T, int Rank, class... Extents>
Allocation allocate_into(Space space, unsigned options, Pitched<T, Rank> *target,
                         Extents &...extents) {
  return detail::allocate_view<Rank - 1>(space, options, *target, extents...);
}
template <class T, int Rank, int Inner, class... Extents>
Allocation allocate_into(Space space, unsigned options, Transposed<T, Rank, Inner> *target,
                         Extents &...extents) {
  return detail::allocate_view<Inner>(space, options, *target, extents...);
}

template <class T, int Levels> struct Pointee {
  static_assert(std::is_pointer<T>::value, "the table has fewer levels than there are extents");
  using Type = typename Pointee<std::remove_pointer_t<T>, Levels - 1>::Type;
};
template <class T> struct Pointee<T, 0> {
  using Type = T;
};

template <class Entry, class... Extents>
Allocation allocate_into(Space space, unsigned options, Entry **table, Extents &...extents) {
  static_assert(sizeof...(Extents) >= 2, "give a count for each level of the table, and a width");
  using T = typename Pointee<Entry, sizeof...(Extents) - 2>::Type;
  Request request = detail::make_request<T>(space, options, extents...);
  request.has_table = true;
  request.table = detail::untyped(table);
  Placement placement{};
  const int error = detail::allocate(request, placement);
  return {error, placement.base};
}

} // namespace detail

/// A width in bytes, rounded up to whole elements.
constexpr detail::Bytes bytes(std::size_t count) { return {count}; }

/// A count of `end`, of which those before `first` are there only to be skipped: the block goes
/// when the others have been released.
template <class First, class End> constexpr detail::RowsFrom rows_from(First first, End end) {
  return {detail::iterations(first), detail::iterations(end)};
}

/// The widths of a jagged array of rank 2: `bytes_of_row(i)` is called once for each row.
template <class Function> detail::Widths<Function> widths(Function bytes_of_row) {
  return {bytes_of_row};
}

} // namespace flatten_rt

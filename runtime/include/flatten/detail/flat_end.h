// Describes one end of a flat copy: a pointer, or nested containers whose rows follow one another.
#pragma once

#include "transposed_view.h"

namespace flatten_rt {
namespace detail {

using VisitRow = void (*)(void *visitor, void *row, std::size_t bytes);

struct FlatEnd {
  void *base;
  void (*each_row)(const void *base, VisitRow visit, void *visitor); ///< Null for a pointer.
};

template <class T, class = void> struct IsContainer : std::false_type {};
template <class T>
struct IsContainer<T, decltype(void(std::declval<T &>().data()), void(std::declval<T &>().size()))>
    : std::true_type {};

template <class Container>
using EntryOf = std::remove_pointer_t<decltype(std::declval<const Container &>().data())>;

template <class Container, bool Nested = IsContainer<EntryOf<Container>>::value> struct RowsOf {
  static void each(const void *base, VisitRow visit, void *visitor) {
    for (const auto &entry : *static_cast<const Container *>(base))
      RowsOf<EntryOf<Container>>::each(&entry, visit, visitor);
  }
};

template <class Container> struct RowsOf<Container, false> {
  static void each(const void *base, VisitRow visit, void *visitor) {
    const Container &row = *static_cast<const Container *>(base);
    visit(visitor, untyped(row.data()), row.size() * sizeof(EntryOf<Container>));
  }
};

inline FlatEnd describe_flat(const volatile void *pointer) { return {untyped(pointer), nullptr}; }

template <class T> FlatEnd describe_flat(TransposedBlock<T> block) {
  return detail::describe_flat(block.columns);
}

template <class Container, Require<IsContainer<Container>::value> = 0>
FlatEnd describe_flat(const Container &table) {
  return {untyped(&table), &RowsOf<Container>::each};
}

} // namespace detail
} // namespace flatten_rt

// The statements of a host loop that copies or fills elements, as data for the device.
#pragma once

#include "config.h"

#include <initializer_list>

namespace flatten_rt {

/// The values of a loop's index. There is at least one.
struct Span {
  long long first, end;
};

namespace detail {

constexpr int max_loops = 3;

/// The elements that one side of a statement names.
struct Lattice {
  char *first;                     ///< Null if they are not evenly spaced.
  std::ptrdiff_t steps[max_loops]; ///< In bytes, for each loop.
};

struct Assignment {
  Lattice to, from;
  std::ptrdiff_t counts[max_loops];
  char value[8];
  // No padding, so that equal statements have equal bytes.
  short fills; ///< With `value`, and `from` is unused.
  short size;
  int loop; ///< Equal for the statements of one innermost loop.
};

template <class Element, std::size_t... Loops>
char *address_at(const Element &element, const long long *at, std::index_sequence<Loops...>) {
  return static_cast<char *>(untyped(element(at[Loops]...)));
}

template <class Element, class... Spans>
Lattice lattice_of(const Element &element, Spans... spans) {
  const auto address = [&](const long long *at) {
    return detail::address_at(element, at, std::index_sequence_for<Spans...>());
  };
  long long at[max_loops] = {spans.first...};
  const long long last[max_loops] = {(spans.end - 1)...};
  Lattice lattice{address(at), {}};
  std::ptrdiff_t across = 0;
  for (int loop = 0; loop < max_loops; ++loop) {
    if (at[loop] == last[loop])
      continue;
    ++at[loop];
    lattice.steps[loop] = address(at) - lattice.first;
    across += lattice.steps[loop] * (last[loop] - --at[loop]);
  }
  // Unsigned subscripts may wrap around.
  return address(last) - lattice.first == across ? lattice : Lattice{};
}

template <class To, class... Spans> Assignment assignment_to(int loop, To to, Spans... spans) {
  Assignment result{};
  result.to = detail::lattice_of(to, spans...);
  const long long counts[max_loops] = {(spans.end - spans.first)...};
  for (int index = 0; index < max_loops; ++index)
    result.counts[index] = counts[index] == 0 ? 1 : counts[index];
  result.size = sizeof *to(spans.first...);
  result.loop = loop;
  return result;
}

} // namespace detail

/// `*to(i, j) = *from(i, j)` for all indices.
template <class To, class From, class... Spans>
detail::Assignment copies(int loop, To to, From from, Spans... spans) {
  detail::Assignment result = detail::assignment_to(loop, to, spans...);
  result.from = detail::lattice_of(from, spans...);
  return result;
}

/// `*to(i, j) = value` for all indices.
template <class To, class Value, class... Spans>
detail::Assignment fills(int loop, To to, Value value, Spans... spans) {
  detail::Assignment result = detail::assignment_to(loop, to, spans...);
  const auto element = static_cast<std::decay_t<decltype(*to(spans.first...))>>(value);
  static_assert(sizeof element <= sizeof result.value, "elements are numbers");
  __builtin_memcpy(result.value, &element, sizeof element);
  result.fills = 1;
  return result;
}

/// Has the device do what the loops do, if a TimeLoop is putting work off, the elements lie in
/// managed blocks and their order makes no difference. Otherwise it does nothing and gives false.
bool on_device(std::initializer_list<detail::Assignment> statements);

} // namespace flatten_rt

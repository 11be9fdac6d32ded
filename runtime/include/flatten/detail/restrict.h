// The promise that a kernel's arrays do not overlap, and the check that it is kept.
#pragma once

#include "config.h"

/// `FLATTEN_RESTRICT(out, const in, const source);` among the first statements of a kernel promises
/// that nothing but each of these view parameters (up to 16) reaches its elements. Those marked
/// `const` are only read, so they may be one array. If any other has the same base as another, the
/// kernel stops and the program ends with a message and a non-zero status.
#define FLATTEN_RESTRICT(...)                                                                      \
  FLATTEN_DETAIL_SEVENTEENTH(__VA_ARGS__, FLATTEN_DETAIL_FIFTEEN(FLATTEN_DETAIL_CHECKED),          \
                             FLATTEN_DETAIL_UNCHECKED, ~)                                          \
  (__VA_ARGS__)

#define FLATTEN_DETAIL_UNCHECKED(view) FLATTEN_DETAIL_APPLY(FLATTEN_DETAIL_PROMISE, view)
#define FLATTEN_DETAIL_CHECKED(...)                                                                \
  FLATTEN_DETAIL_EACH(FLATTEN_DETAIL_STATEMENT, __VA_ARGS__)                                       \
  ::flatten_rt::detail::require_distinct(FLATTEN_DETAIL_EACH(FLATTEN_DETAIL_USE, __VA_ARGS__) 0)

// nvcc honours `__restrict__` on a local of the kernel itself, even an unused one, and ignores it
// on a member.
#define FLATTEN_DETAIL_PROMISE(written, array)                                                     \
  auto *__restrict__ const flatten_restricted_##array __attribute__((__unused__)) = (array).data
#define FLATTEN_DETAIL_STATEMENT(written, array) FLATTEN_DETAIL_PROMISE(written, array);
#define FLATTEN_DETAIL_USE(written, array) ::flatten_rt::detail::Use{(array).data, written},

// Turns `a` into `action(true, a)` and `const a` into `action(false, a)`.
#define FLATTEN_DETAIL_APPLY(action, view)                                                         \
  FLATTEN_DETAIL_SPLIT(action, FLATTEN_DETAIL_MARK_##view, true, view, ~)
#define FLATTEN_DETAIL_MARK_const ~, false, // NOLINT(readability-identifier-naming)
#define FLATTEN_DETAIL_SPLIT(...) FLATTEN_DETAIL_CALL(__VA_ARGS__)
#define FLATTEN_DETAIL_CALL(action, mark, written, array, ...) action(written, array)

#define FLATTEN_DETAIL_FIFTEEN(x) x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
#define FLATTEN_DETAIL_SEVENTEENTH(...) FLATTEN_DETAIL_SKIP_16(__VA_ARGS__)
#define FLATTEN_DETAIL_SKIP_16(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, next, ...) next
#define FLATTEN_DETAIL_EACH(action, ...)                                                           \
  FLATTEN_DETAIL_LOOP(FLATTEN_DETAIL_SKIP_16(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6,  \
                                             5, 4, 3, 2, 1, ~),                                    \
                      action, __VA_ARGS__)
#define FLATTEN_DETAIL_LOOP(count, ...) FLATTEN_DETAIL_PASTE(count)(__VA_ARGS__)
#define FLATTEN_DETAIL_PASTE(count) FLATTEN_DETAIL_##count
#define FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_APPLY(f, a)
#define FLATTEN_DETAIL_2(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_1(f, __VA_ARGS__)
#define FLATTEN_DETAIL_3(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_2(f, __VA_ARGS__)
#define FLATTEN_DETAIL_4(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_3(f, __VA_ARGS__)
#define FLATTEN_DETAIL_5(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_4(f, __VA_ARGS__)
#define FLATTEN_DETAIL_6(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_5(f, __VA_ARGS__)
#define FLATTEN_DETAIL_7(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_6(f, __VA_ARGS__)
#define FLATTEN_DETAIL_8(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_7(f, __VA_ARGS__)
#define FLATTEN_DETAIL_9(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_8(f, __VA_ARGS__)
#define FLATTEN_DETAIL_10(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_9(f, __VA_ARGS__)
#define FLATTEN_DETAIL_11(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_10(f, __VA_ARGS__)
#define FLATTEN_DETAIL_12(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_11(f, __VA_ARGS__)
#define FLATTEN_DETAIL_13(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_12(f, __VA_ARGS__)
#define FLATTEN_DETAIL_14(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_13(f, __VA_ARGS__)
#define FLATTEN_DETAIL_15(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_14(f, __VA_ARGS__)
#define FLATTEN_DETAIL_16(f, a, ...) FLATTEN_DETAIL_1(f, a) FLATTEN_DETAIL_15(f, __VA_ARGS__)

namespace flatten_rt {
namespace detail {

struct Use {
  const volatile void *base;
  bool written;
};

FLATTEN_ANYWHERE inline bool clashes(Use /*one*/, int /*end*/) { return false; }
template <class... Rest> FLATTEN_ANYWHERE bool clashes(Use one, Use other, Rest... rest) {
  return ((one.written || other.written) && one.base == other.base) ||
         detail::clashes(one, rest...);
}

FLATTEN_ANYWHERE inline bool any_clash(int /*end*/) { return false; }
template <class... Rest> FLATTEN_ANYWHERE bool any_clash(Use first, Rest... rest) {
  return (detail::clashes(first, rest...) && first.base != nullptr) || detail::any_clash(rest...);
}

/// Stops the kernel with a misaligned store, which `watch_for_stopped_kernels` reports. A trap, an
/// assertion or any volatile access would cost the kernel its loads through the read-only cache.
template <class... Uses> FLATTEN_ANYWHERE void require_distinct(Uses... uses) {
#ifdef __CUDA_ARCH__
  // A few blocks are enough, and the rest pay for one branch.
  if (__builtin_expect(blockIdx.x != 0, true))
    return;
#endif
  if (detail::any_clash(uses...))
    *reinterpret_cast<int *>(1) = 0;
}

/// From now on, the program does not exit with status 0 if a kernel was stopped.
void watch_for_stopped_kernels();

} // namespace detail
} // namespace flatten_rt

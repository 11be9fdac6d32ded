// Variants of a kernel that do its work faster, for the launches that suit them.
#pragma once

#include "launch.h"
#include "pitch.h"

namespace flatten_rt {

/// The launch that the program made. It is a variant's first parameter.
struct Domain {
  unsigned threads[3]; ///< Of the whole grid, along x, y and z.
  dim3 block, grid;
};

/// Which of the program's axes (0 is x) a variant's threads run along.
struct Axes {
  int lanes; ///< From one thread of a warp to the next. Negative if the launch keeps its shape.
  int rows;  ///< From one point of a thread to the next.
};
constexpr Axes same_shape{-1, -1};
constexpr unsigned several_points = 4;

namespace detail {

struct Variants {
  const void *kernel;
  const void *one_point;
  const void *several_points; ///< May be null.
  Axes axes;
  bool (*suits)(void (*test)(), const Argument *arguments);
  void (*test)();
};
void add_variants(const Variants &variants);
void remove_variants(const void *kernel);

template <class... Parameters, std::size_t... Positions>
bool test_with(bool (*test)(Parameters...), const Argument *arguments,
               std::index_sequence<Positions...>) {
  return test(*static_cast<Parameters *>(untyped(arguments[Positions].bytes))...);
}

template <class... Parameters> bool passes(void (*test)(), const Argument *arguments) {
  return detail::test_with(reinterpret_cast<bool (*)(Parameters...)>(test), arguments,
                           std::index_sequence_for<Parameters...>());
}

} // namespace detail

/// While it lives, `launch` gives the kernel's work to a variant if the arguments pass the test.
class Tuned {
public:
  template <class... Parameters>
  Tuned(void (*original)(Parameters...), bool (*test)(Parameters...), Axes axes,
        void (*one_point)(Domain, Parameters...), void (*several)(Domain, Parameters...) = nullptr)
      : kernel(reinterpret_cast<const void *>(original)) {
    detail::add_variants({kernel, reinterpret_cast<const void *>(one_point),
                          reinterpret_cast<const void *>(several), axes,
                          detail::passes<Parameters...>, reinterpret_cast<void (*)()>(test)});
  }
  Tuned(const Tuned &) = delete;
  Tuned &operator=(const Tuned &) = delete;
  ~Tuned() { detail::remove_variants(kernel); }

private:
  const void *kernel;
};

#ifdef __CUDACC__
/// Calls `body(threadIdx, blockIdx)` as the program's own launch would have set them, for the
/// points of this thread. The divisions cancel where the body only adds the two up again.
template <int Lanes, int Rows, unsigned Points, class Body>
__device__ __forceinline__ void visit(const Domain &domain, Body body) {
  unsigned at[3];
  at[Lanes] = blockIdx.x * blockDim.x + threadIdx.x;
  at[Rows] = (blockIdx.y * blockDim.y + threadIdx.y) * Points;
  at[3 - Lanes - Rows] = blockIdx.z;
  if (at[Lanes] >= domain.threads[Lanes] || at[Rows] >= domain.threads[Rows])
    return;
#pragma unroll
  for (unsigned point = 0; point < Points; ++point, ++at[Rows]) {
    const uint3 block{at[0] / domain.block.x, at[1] / domain.block.y, at[2] / domain.block.z};
    body(uint3{at[0] - block.x * domain.block.x, at[1] - block.y * domain.block.y,
               at[2] - block.z * domain.block.z},
         block);
  }
}
#endif

// A variant works on what the next functions make of its views, and its test is that they change
// nothing. Checked views keep their strides.

/// The view with these strides, outermost first.
template <class View, class... Strides>
FLATTEN_ANYWHERE View with_strides(View view, Strides... strides) {
  const std::ptrdiff_t values[] = {static_cast<std::ptrdiff_t>(strides)...};
#ifndef FLATTEN_CHECK_BOUNDS
  for (int dimension = 0; dimension < static_cast<int>(sizeof...(Strides)); ++dimension)
    detail::stride(view, dimension) = values[dimension];
#endif
  (void)values;
  return view;
}

/// The view with the strides of `model`, cut to 32 bits.
template <class View, class T, int Rank>
FLATTEN_ANYWHERE View with_strides_of(View view, Storage<T, Rank> model) {
#ifndef FLATTEN_CHECK_BOUNDS
  for (int dimension = 0; dimension < Rank - 1; ++dimension)
    detail::stride(view, dimension) = static_cast<int>(detail::stride(model, dimension));
#endif
  (void)model;
  return view;
}

template <class T, int Rank> bool same_strides(Storage<T, Rank> one, Storage<T, Rank> other) {
  for (int dimension = 0; dimension < Rank - 1; ++dimension)
    if (static_cast<std::ptrdiff_t>(detail::stride(one, dimension)) !=
        static_cast<std::ptrdiff_t>(detail::stride(other, dimension)))
      return false;
  return true;
}

} // namespace flatten_rt

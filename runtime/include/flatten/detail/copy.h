// Copies and fills that stand for a loop of one CUDA call per row.
#pragma once

#include "allocation.h"
#include "end.h"
#include "flat_end.h"

#include <cuda_runtime_api.h>

// The library is built once, so each file tells it which default stream its own calls use. The
// namespace keeps the two meanings of one template apart in a program that mixes them.
// CUDA's header decides: a CUDA_API_PER_THREAD_DEFAULT_STREAM that comes after it has no effect.
#ifdef __CUDART_API_PER_THREAD_DEFAULT_STREAM
#define FLATTEN_STREAM_NAMESPACE per_thread_stream
#define FLATTEN_DEFAULT_STREAM cudaStreamPerThread
#else
#define FLATTEN_STREAM_NAMESPACE legacy_stream
#define FLATTEN_DEFAULT_STREAM cudaStreamLegacy
#endif

namespace flatten_rt {
namespace detail {

/// The loop nest that a call stands for.
struct Loop {
  int levels;
  std::size_t counts[max_rank];
  std::size_t width; ///< In bytes.
  cudaMemcpyKind kind;
  cudaStream_t stream;
};

cudaError_t copy_rows(const End &destination, const End &source, const Loop &loop);
cudaError_t copy_rows_async(const End &destination, const End &source, const Loop &loop);
cudaError_t fill_rows(const End &destination, int value, const Loop &loop);
cudaError_t copy_prefix(const FlatEnd &destination, const FlatEnd &source, const Loop &loop);
cudaMemcpy3DParms describe_3d(const End &destination, const End &source, const Loop &loop);

/// Reads `counts..., width[, kind[, stream]]`; the first argument is the number of counts left.
template <int Left> using CountsLeft = std::integral_constant<int, Left>;

inline void read_loop(CountsLeft<0>, Loop &loop, std::size_t width,
                      cudaMemcpyKind kind = cudaMemcpyDefault, cudaStream_t stream = nullptr) {
  loop.width = width;
  loop.kind = kind;
  if (stream != nullptr)
    loop.stream = stream;
}
// A stream written as 0 or NULL has become a plain integer on its way here.
template <class Zero, Require<std::is_integral<Zero>::value> = 0>
void read_loop(CountsLeft<0> none, Loop &loop, std::size_t width, cudaMemcpyKind kind, Zero) {
  detail::read_loop(none, loop, width, kind);
}
template <int Left, class Count, class... Rest, Require<(Left > 0)> = 0>
void read_loop(CountsLeft<Left>, Loop &loop, Count count, const Rest &...rest) {
  loop.counts[loop.levels++] = detail::iterations(count);
  read_loop(CountsLeft<Left - 1>(), loop, rest...);
}

template <int Levels, class... Arguments>
Loop make_loop(cudaStream_t default_stream, const Arguments &...arguments) {
  Loop loop{};
  loop.stream = default_stream;
  detail::read_loop(CountsLeft<Levels>(), loop, arguments...);
  return loop;
}

struct Parameters3D {
  cudaMemcpy3DParms parameters;
  operator const cudaMemcpy3DParms *() const { return &parameters; }
};

} // namespace detail

inline namespace FLATTEN_STREAM_NAMESPACE {

/// `copy(dst, src, counts..., width_bytes, kind)` is a cudaMemcpy for each row, in order.
template <class Destination, class Source, class... Arguments>
cudaError_t copy(const Destination &destination, const Source &source, Arguments... arguments) {
  constexpr int levels = sizeof...(Arguments) - 2;
  return detail::copy_rows(detail::describe<levels>(destination), detail::describe<levels>(source),
                           detail::make_loop<levels>(FLATTEN_DEFAULT_STREAM, arguments...));
}

/// The same for rank 2 with `widths(f)`. Neighbouring rows of one width travel together.
template <class Destination, class Source, class Count, class Function>
cudaError_t copy(const Destination &destination, const Source &source, Count count,
                 detail::Widths<Function> widths, cudaMemcpyKind kind) {
  const std::size_t rows = detail::iterations(count);
  cudaError_t error = cudaSuccess;
  for (std::size_t first = 0, end = 0; first < rows && error == cudaSuccess; first = end) {
    const auto width = widths.bytes_of_row(first);
    end = first + 1;
    while (end < rows && widths.bytes_of_row(end) == width)
      ++end;
    const auto row = static_cast<std::ptrdiff_t>(first);
    error =
        flatten_rt::copy(flatten_rt::from(destination, row, 0), flatten_rt::from(source, row, 0),
                         end - first, static_cast<std::size_t>(width), kind);
  }
  return error;
}

/// `copy_async(dst, src, counts..., width_bytes, kind, stream)` is a cudaMemcpyAsync for each row.
template <class Destination, class Source, class... Arguments>
cudaError_t copy_async(const Destination &destination, const Source &source,
                       const Arguments &...arguments) {
  constexpr int levels = sizeof...(Arguments) - 3;
  return detail::copy_rows_async(detail::describe<levels>(destination),
                                 detail::describe<levels>(source),
                                 detail::make_loop<levels>(FLATTEN_DEFAULT_STREAM, arguments...));
}

/// `fill(dst, byte_value, counts..., width_bytes)` is a cudaMemset for each row.
template <class Destination, class... Arguments>
cudaError_t fill(const Destination &destination, int byte_value, Arguments... arguments) {
  constexpr int levels = sizeof...(Arguments) - 1;
  return detail::fill_rows(detail::describe<levels>(destination), byte_value,
                           detail::make_loop<levels>(FLATTEN_DEFAULT_STREAM, arguments...));
}

/// One cudaMemcpy of the first `size` bytes in logical row-major order. Either end may be the base
/// of a `transposed_view`, a plain pointer, or a nested std::vector.
template <class Destination, class Source>
cudaError_t copy_flat(const Destination &destination, const Source &source, std::size_t size,
                      cudaMemcpyKind kind) {
  return detail::copy_prefix(detail::describe_flat(destination), detail::describe_flat(source),
                             detail::make_loop<0>(FLATTEN_DEFAULT_STREAM, size, kind));
}

} // namespace FLATTEN_STREAM_NAMESPACE

/// The argument of a cudaMemcpy3D between two row-major blocks, valid until the end of the
/// statement. Checks a table and registers its block as `block_of` does.
template <class Destination, class Source, class Planes, class Rows>
detail::Parameters3D params3D(const Destination &destination, const Source &source, Planes planes,
                              Rows rows, std::size_t width_bytes, cudaMemcpyKind kind) {
  return {detail::describe_3d(detail::describe<2>(destination), detail::describe<2>(source),
                              detail::make_loop<2>(nullptr, planes, rows, width_bytes, kind))};
}

} // namespace flatten_rt

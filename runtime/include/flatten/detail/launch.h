// A launch that the library may put off, or give to a variant of the kernel.
#pragma once

#include "copy.h"

namespace flatten_rt {
namespace detail {

struct Configuration {
  const void *kernel;
  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream; ///< Never null.
};

struct Argument {
  const void *bytes;
  std::size_t size;
};

/// As with `<<<...>>>`, cudaGetLastError tells of a refusal.
void launch(const Configuration &configuration, const Argument *arguments, std::size_t count);

template <class... Parameters> struct Launcher {
  Configuration configuration;

  void operator()(Parameters... values) const {
    const Argument arguments[] = {{__builtin_addressof(values), sizeof values}..., {}};
    detail::launch(configuration, arguments, sizeof...(Parameters));
  }
};

} // namespace detail

inline namespace FLATTEN_STREAM_NAMESPACE {

/// `launch(kernel, grid, block)(arguments...)`
template <class... Parameters>
detail::Launcher<Parameters...> launch(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                       std::size_t shared_bytes = 0,
                                       cudaStream_t stream = nullptr) {
  return {{reinterpret_cast<const void *>(kernel), grid, block, shared_bytes,
           stream != nullptr ? stream : FLATTEN_DEFAULT_STREAM}};
}

} // namespace FLATTEN_STREAM_NAMESPACE
} // namespace flatten_rt

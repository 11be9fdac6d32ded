// Arrays in device, managed and pinned memory.
#pragma once

#include "allocation.h"
#include "release.h"

#include <cuda_runtime_api.h>

namespace flatten_rt {
namespace detail {

template <class Target, class... Extents>
cudaError_t cuda_alloc(Space space, unsigned options, Target *target, Extents &...extents) {
  static_assert(!std::is_pointer<Target>::value || sizeof...(Extents) == 2,
                "only host_alloc fills tables of more than one level");
  return static_cast<cudaError_t>(detail::allocate_into(space, options, target, extents...).error);
}

enum class Side : unsigned char { host, device };

void move_managed(Side destination, void *const *addresses, std::size_t count);

inline void *address_in(const volatile void *row) { return untyped(row); }
template <class T, int Rank> void *address_in(const Storage<T, Rank> &array) {
  return untyped(array.data);
}

template <class... Arrays> void move_to(Side destination, const Arrays &...arrays) {
  void *const addresses[] = {detail::address_in(arrays)..., nullptr};
  move_managed(destination, addresses, sizeof...(Arrays));
}

} // namespace detail

/// As host_alloc, in place of a cudaMalloc for each row.
template <unsigned Options = 0, class Target, class... Extents>
cudaError_t device_alloc(Target *target, Extents... counts_and_width) {
  return detail::cuda_alloc(detail::Space::device, Options, target, counts_and_width...);
}

/// As host_alloc, in place of a cudaMallocManaged for each row.
template <unsigned Options = 0, class Target, class... Extents>
cudaError_t managed_alloc(Target *target, Extents... counts_and_width) {
  return detail::cuda_alloc(detail::Space::managed, Options, target, counts_and_width...);
}

/// As host_alloc, in place of a cudaMallocHost for each row.
template <unsigned Options = 0, class Target, class... Extents>
cudaError_t pinned_alloc(Target *target, Extents... counts_and_width) {
  return detail::cuda_alloc(detail::Space::pinned, Options, target, counts_and_width...);
}

/// In place of cudaMallocPitch, with a pitch that is a whole number of elements.
template <unsigned Options = 0, class T>
cudaError_t device_alloc_pitch(Pitched<T, 2> *target, std::size_t *pitch_bytes,
                               std::size_t width_bytes, std::size_t height) {
  const cudaError_t error = flatten_rt::device_alloc<Options>(target, height, bytes(width_bytes));
  *pitch_bytes = target->pitch_bytes();
  return error;
}

/// As host_free, but waits for the device as cudaFree does.
template <class Array, class... Counts>
cudaError_t device_free(const Array &array, Counts... counts) {
  return static_cast<cudaError_t>(detail::release(detail::Deallocator::cuda, array, counts...));
}

/// Releases the row that holds `address`. Memory that is in no block goes to cudaFree.
inline cudaError_t device_free_row(const volatile void *address) {
  return static_cast<cudaError_t>(detail::release_row(detail::Deallocator::cuda, address));
}
template <class T> cudaError_t device_free_row(TransposedBlock<T> block) {
  return flatten_rt::device_free_row(block.columns);
}

/// Hints that kernels are about to sweep these views (or the blocks that hold these rows), so that
/// managed memory moves in bulk and not by page faults.
template <class... Arrays> void to_device(const Arrays &...arrays) {
  detail::move_to(detail::Side::device, arrays...);
}

/// The same hint before a host loop.
template <class... Arrays> void to_host(const Arrays &...arrays) {
  detail::move_to(detail::Side::host, arrays...);
}

} // namespace flatten_rt

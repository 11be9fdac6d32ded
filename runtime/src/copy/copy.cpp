// Chooses the route of a copy.
#include "copy/box.h"
#include "copy/endpoint.h"
#include "copy/pipeline.h"
#include "support/errors.h"
#include "support/workers.h"

#include <memory>

namespace flatten_rt::detail {
namespace {

/// Below this, the driver stages pageable memory as quickly as several threads do.
constexpr std::size_t largest_pageable_copy = 16 * MiB;
/// Up to this, gathering on the CPU takes less than the pipeline's extra calls.
constexpr std::size_t largest_mirrored_copy = 256 * KiB;
/// Up to this, a kernel that reads or writes pinned memory itself beats an engine and a kernel.
constexpr std::size_t largest_mapped_copy = 512 * KiB;
constexpr std::size_t host_piece = 1 * MiB;

/// Waits as a blocking copy does before it starts.
cudaError_t wait_for(cudaStream_t stream) {
  if (stream == cudaStreamLegacy)
    return cudaStreamSynchronize(stream);
  // Waiting for an idle per-thread stream would not wait for the legacy stream, as an event does.
  cudaEvent_t event = nullptr;
  RETURN_IF_FAILED(cudaEventCreate(&event));
  cudaError_t error = cudaEventRecord(event, stream);
  error = first_error(error, cudaEventSynchronize(event));
  return first_error(error, cudaEventDestroy(event));
}

bool is_idle_with_legacy(cudaStream_t stream) {
  const Context context = Context::current();
  const auto query = [stream] { return cudaStreamQuery(stream); };
  // Another thread would ask about its own default stream.
  return seems_idle(context) &&
         (stream == cudaStreamLegacy ||
          (cudaPeekAtLastError() == cudaSuccess && quietly(context, query) == cudaSuccess));
}

/// A buffer without gaps, with its dimensions in the order in which `model` stores them.
End mirror_of(const End &model, const Loop &loop, void *buffer) {
  if (!is_transposed(model))
    return packed(buffer, loop);
  const int inner = static_cast<int>(
      std::ranges::find(model.strides, std::ptrdiff_t(model.element_size)) - model.strides);
  End mirror{.base = buffer, .element_size = model.element_size};
  auto stride = static_cast<std::ptrdiff_t>(model.element_size);
  const auto next_stride = [&stride](std::size_t extent) {
    return std::exchange(stride, stride * static_cast<std::ptrdiff_t>(extent));
  };
  mirror.strides[inner] = next_stride(loop.counts[inner]);
  mirror.column_stride = next_stride(divide_up(loop.width, model.element_size));
  for (int level = loop.levels - 1; level >= 0; --level)
    if (level != inner)
      mirror.strides[level] = next_stride(loop.counts[level]);
  return mirror;
}

class Copy {
public:
  Copy(const End &to, const End &from, const Loop &loop)
      : loop(loop), destination(examine(to, loop, claim(loop.kind, cudaMemcpyHostToDevice))),
        source(examine(from, loop, claim(loop.kind, cudaMemcpyDeviceToHost))) {}

  cudaError_t run_blocking() {
    if (is_irregular())
      return literally(Completion::blocking);
    if (destination.on_host() && source.on_host())
      return within_host();
    if (destination.on_host() || source.on_host())
      return across_link();
    // cudaMemcpy does not wait within a device, unless the host can see the memory.
    RETURN_IF_FAILED(within_device(Completion::ordered));
    const bool host_sees = destination.place == Place::managed || source.place == Place::managed;
    return host_sees ? cudaStreamSynchronize(loop.stream) : cudaSuccess;
  }

  cudaError_t run_queued() const {
    if (!is_irregular() && !destination.on_host() && !source.on_host())
      return within_device(Completion::queued);
    if (is_irregular() || !both_strided() || order_matters())
      return literally(Completion::queued);
    return copy_by_engine(boxes(), loop.kind, loop.stream, Completion::queued);
  }

private:
  /// What `kind` says of the end that the kind `one_way` has on the device.
  static Claim claim(cudaMemcpyKind kind, cudaMemcpyKind one_way) {
    if (kind == cudaMemcpyDefault)
      return Claim::nothing;
    return kind == one_way || kind == cudaMemcpyDeviceToDevice ? Claim::device : Claim::host;
  }

  bool is_irregular() const {
    return destination.irregular || source.irregular ||
           static_cast<unsigned>(loop.kind) > cudaMemcpyDefault;
  }
  bool both_strided() const { return !is_listed(destination.end) && !is_listed(source.end); }
  Boxes boxes() const { return {destination.end, source.end, loop}; }

  bool kernels_reach_both() const {
    const int device = current_device();
    return (destination.on_host() || destination.kernels_reach(device)) &&
           (source.on_host() || source.kernels_reach(device)) && kernels_are_loaded();
  }

  /// Whether a row might overwrite another, or one that is still to be read.
  bool order_matters() const {
    return (destination.on_host() == source.on_host() && destination.hull.meets(source.hull)) ||
           !rows_are_disjoint(destination, loop);
  }

  /// The program's own loop: right in every case, and slow.
  cudaError_t literally(Completion completion) const {
    return row_by_row(loop, [&](const Index &index, const Loop &row) {
      return copy_by_engine(Boxes(single_row(destination.end, loop.levels, index),
                                  single_row(source.end, loop.levels, index), row),
                            loop.kind, loop.stream, completion);
    });
  }

  cudaError_t within_host() const {
    RETURN_IF_FAILED(wait_for(loop.stream));
    const std::size_t unit = grain(destination.end, source.end);
    const Pieces pieces(loop, order_matters() ? too_large : std::max(host_piece, unit), unit);
    in_parallel(pieces.size(), [&](std::size_t number) {
      const Piece piece = pieces[number];
      copy_on_host(piece.of(destination.end), piece.of(source.end), piece.loop);
    });
    return cudaSuccess;
  }

  cudaError_t within_device(Completion completion) const {
    if (order_matters())
      return literally(completion);
    if (!both_strided()) {
      // The pipeline waits for the stream, where the loop would only have joined it.
      const bool is_idle = completion == Completion::ordered && is_idle_with_legacy(loop.stream);
      return is_idle && kernels_reach_both() ? in_pieces(/*in_order=*/false)
                                             : literally(completion);
    }
    // Without concurrent access, a running kernel bars the host from all managed memory.
    if (kernels_reach_both() && has_concurrent_managed_access(current_device()))
      return copy_by_kernel(boxes(), loop.stream);
    return copy_by_engine(boxes(), loop.kind, loop.stream, completion);
  }

  cudaError_t across_link() {
    Endpoint &host = source.on_host() ? source : destination;
    const End &device = source.on_host() ? destination.end : source.end;
    const std::size_t bytes = byte_count(loop);
    const bool in_order = order_matters();
    if (in_order && !destination.on_host())
      return literally(Completion::blocking);

    if (!is_listed(host.end) && host.block &&
        host.block->prepare_for_copy(bytes, destination.on_host()))
      host.place = Place::pinned;
    if (both_strided() && !in_order) {
      const Boxes direct = boxes();
      const bool pageable = host.place == Place::pageable;
      const bool threads_win = pageable && bytes > largest_pageable_copy && parallelism() >= 4;
      if (!threads_win && suits_copy_engine(direct, pageable))
        return copy_by_engine(direct, link_kind(), loop.stream, Completion::blocking);
      if (bytes <= largest_mapped_copy && host.block && is_mapped(host.end.base) &&
          kernels_reach_both()) {
        RETURN_IF_FAILED(copy_by_kernel(direct, loop.stream));
        return cudaStreamSynchronize(loop.stream);
      }
    }
    const bool small = is_transposed(device) ? bytes / device.element_size <= most_mirrored_elements
                                             : bytes <= largest_mirrored_copy;
    if (!is_listed(device) && small &&
        suits_copy_engine(mirror_boxes(device, loop, device.base), /*pageable=*/true))
      return through_mirror();
    return in_pieces(in_order);
  }

  cudaMemcpyKind link_kind() const {
    return source.on_host() ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  }

  Boxes mirror_boxes(const End &device, const Loop &part, void *buffer) const {
    const End mirror = mirror_of(device, part, buffer);
    return source.on_host() ? Boxes(device, mirror, part) : Boxes(mirror, device, part);
  }

  /// Rearranges on the CPU into the device's layout. Needs no set-up, kernel or device memory.
  cudaError_t through_mirror() const {
    const End &device = source.on_host() ? destination.end : source.end;
    const std::size_t unit = grain(destination.end, source.end);
    const Pieces pieces(loop, std::max(host_piece, unit), unit);
    const Loop largest = pieces[0].loop;
    const auto buffer =
        std::make_unique_for_overwrite<char[]>(row_count(largest) * round_up(largest.width, unit));
    if (source.on_host())
      RETURN_IF_FAILED(wait_for(loop.stream));
    for (std::size_t number = 0; number < pieces.size(); ++number) {
      const Piece piece = pieces[number];
      const End mirror = mirror_of(device, piece.loop, buffer.get());
      if (source.on_host())
        copy_on_host(mirror, piece.of(source.end), piece.loop);
      RETURN_IF_FAILED(copy_by_engine(mirror_boxes(piece.of(device), piece.loop, buffer.get()),
                                      link_kind(), loop.stream, Completion::blocking));
      if (destination.on_host())
        copy_on_host(piece.of(destination.end), mirror, piece.loop);
    }
    return cudaSuccess;
  }

  cudaError_t in_pieces(bool in_order) const {
    RETURN_IF_FAILED(wait_for(loop.stream));
    const std::optional<cudaError_t> result =
        copy_in_pieces(destination, source, loop, in_order, kernels_reach_both());
    return result ? *result : without_kernels();
  }

  cudaError_t without_kernels() const {
    const bool mirrors = destination.on_host() != source.on_host() &&
                         !is_listed(source.on_host() ? destination.end : source.end);
    return mirrors ? through_mirror() : literally(Completion::blocking);
  }

  const Loop &loop;
  Endpoint destination;
  Endpoint source;
};

template <class Run>
cudaError_t validated(const End &destination, const End &source, const Loop &loop, const Run &run) {
  if (byte_count(loop) == 0)
    return cudaSuccess;
  if (byte_count(loop) > PTRDIFF_MAX || destination.base == nullptr || source.base == nullptr ||
      grain(destination, source) != grain(source, destination))
    return refuse_rows(loop.stream);
  return without_exceptions([&] {
    Copy copy(destination, source, loop);
    return run(copy);
  });
}

} // namespace

cudaError_t copy_rows(const End &destination, const End &source, const Loop &loop) {
  return validated(destination, source, loop, [](Copy &copy) { return copy.run_blocking(); });
}

cudaError_t copy_rows_async(const End &destination, const End &source, const Loop &loop) {
  return validated(destination, source, loop, [](Copy &copy) { return copy.run_queued(); });
}

} // namespace flatten_rt::detail

#include "copy/pipeline.h"

#include "copy/box.h"
#include "copy/staging.h"
#include "support/errors.h"
#include "support/workers.h"

#include <atomic>
#include <bit>
#include <numeric>
#include <thread>
#include <vector>

namespace flatten_rt::detail {
namespace {

/// Less than this does not pay for waking a thread.
constexpr std::size_t least_per_lane = 1 * MiB;
constexpr std::size_t least_packed_piece = 256 * KiB;
constexpr std::size_t least_direct_piece = 2 * MiB;

/// What one piece passes through.
struct Slot {
  cudaStream_t stream;
  char *buffer;
  char *scratch;
  char **addresses;             ///< Room on the device for the addresses of a table's rows.
  std::optional<Piece> arrived; ///< In the buffer once the stream is idle, and not yet unpacked.
};

class Pipeline {
public:
  Pipeline(const Endpoint &destination, const Endpoint &source, const Loop &loop, bool in_order,
           bool may_use_kernels)
      : destination(destination), source(source), loop(loop),
        kind(source.on_host() ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost) {
    const Endpoint &host = source.on_host() ? source : destination;
    const Endpoint &device = source.on_host() ? destination : source;
    packs = host.on_host() &&
            (in_order || host.place != Place::pinned || !engine_reaches(host) || !may_use_kernels);
    uses_scratch = !host.on_host() || !packs || !engine_reaches(device);
    possible = staging.context().is_primary && (may_use_kernels || !uses_scratch);
    if (possible && packs && staging.has_earned_lanes(byte_count(loop))) {
      buffer_size = Lane::large_buffer;
      if (!in_order)
        lanes = std::clamp<std::size_t>(byte_count(loop) / least_per_lane, 1, parallelism());
    }
  }

  std::optional<cudaError_t> run() {
    if (!possible || grain(destination.end, source.end) > Lane::small_buffer)
      return std::nullopt;
    scratch = uses_scratch ? staging.scratch() : nullptr;
    if (uses_scratch && scratch == nullptr)
      return std::nullopt;

    const Pieces pieces(loop, piece_limit(), grain(destination.end, source.end));
    std::vector<cudaError_t> errors(lanes);
    const auto caller = std::this_thread::get_id();
    in_parallel(lanes, [&](std::size_t lane) {
      if (std::this_thread::get_id() != caller)
        errors[lane] = staging.context().make_current();
      if (errors[lane] == cudaSuccess)
        errors[lane] = run_lane(lane, pieces);
    });
    return std::accumulate(errors.begin(), errors.end(), cudaSuccess, first_error);
  }

private:
  bool engine_reaches(const Endpoint &endpoint) const {
    return !is_listed(endpoint.end) &&
           suits_copy_engine(Boxes(endpoint.end, packed(endpoint.end.base, loop), loop));
  }

  std::size_t scratch_per_slot() const {
    return std::bit_floor(Staging::scratch_size / (lanes * Lane::slots));
  }

  std::size_t piece_limit() const {
    const std::size_t share = byte_count(loop) / (lanes * Lane::slots * 2);
    std::size_t limit =
        packs ? std::clamp(share, std::min(least_packed_piece, buffer_size), buffer_size)
              : std::max(share, least_direct_piece);
    const auto is_device_table = [](const Endpoint &end) {
      return !end.on_host() && is_listed(end.end);
    };
    if (is_device_table(destination) || is_device_table(source)) {
      // The addresses take the second half of the scratch.
      const std::size_t half = scratch_per_slot() / 2;
      limit = std::min({limit, half, times(half / sizeof(char *), loop.width)});
    }
    return std::min(limit, scratch_per_slot());
  }

  cudaError_t run_lane(std::size_t number, const Pieces &pieces) {
    Lane &lane = staging.lane(number);
    RETURN_IF_FAILED(lane.open());
    if (packs)
      RETURN_IF_FAILED(lane.prepare_buffers(buffer_size));
    std::array<Slot, Lane::slots> slots;
    for (std::size_t slot = 0; slot < Lane::slots; ++slot) {
      slots[slot] = {lane.stream(slot), packs ? lane.buffer(slot, buffer_size) : nullptr};
      if (scratch != nullptr) {
        char *own = scratch + (number * Lane::slots + slot) * scratch_per_slot();
        slots[slot].scratch = own;
        slots[slot].addresses = reinterpret_cast<char **>(own + scratch_per_slot() / 2);
      }
    }

    cudaError_t error = cudaSuccess;
    std::size_t turn = 0;
    for (std::size_t piece = 0; error == cudaSuccess && (piece = next_piece++) < pieces.size();) {
      Slot &slot = slots[turn % Lane::slots];
      if (turn++ >= Lane::slots)
        error = finish(slot);
      if (error == cudaSuccess)
        error = without_exceptions([&] { return start(slot, pieces[piece]); });
    }
    // Oldest first, and after an error too: nothing may be in flight when the lease ends.
    for (std::size_t oldest = turn - std::min(turn, Lane::slots); oldest < turn; ++oldest)
      error = first_error(error, finish(slots[oldest % Lane::slots]));
    return error;
  }

  cudaError_t start(Slot &slot, const Piece &piece) const {
    End to = piece.of(destination.end);
    End from = piece.of(source.end);
    const End buffer = packed(slot.buffer, piece.loop);
    if (packs && source.on_host())
      copy_on_host(buffer, std::exchange(from, buffer), piece.loop);
    else if (packs)
      to = buffer;

    if (uses_scratch) {
      const End staged = packed(slot.scratch, piece.loop);
      RETURN_IF_FAILED(enqueue(staged, from, source.on_host(), piece.loop, slot));
      RETURN_IF_FAILED(enqueue(to, staged, destination.on_host(), piece.loop, slot));
    } else {
      RETURN_IF_FAILED(enqueue(to, from, true, piece.loop, slot));
    }
    if (packs && destination.on_host())
      slot.arrived = piece;
    return cudaSuccess;
  }

  cudaError_t finish(Slot &slot) const {
    const std::optional<Piece> piece = std::exchange(slot.arrived, std::nullopt);
    RETURN_IF_FAILED(cudaStreamSynchronize(slot.stream));
    if (piece)
      copy_on_host(piece->of(destination.end), packed(slot.buffer, piece->loop), piece->loop);
    return cudaSuccess;
  }

  cudaError_t enqueue(const End &to, const End &from, bool crosses_link, const Loop &part,
                      const Slot &slot) const {
    if (crosses_link)
      return copy_by_engine(Boxes(to, from, part), kind, slot.stream, Completion::queued);
    if (!is_listed(to) && !is_listed(from))
      return copy_by_kernel(Boxes(to, from, part), slot.stream);

    RowList list{slot.addresses, row_count(part), part.width, 0, slot.scratch, is_listed(to)};
    std::vector<char *> addresses;
    addresses.reserve(list.count);
    for_each_row(is_listed(to) ? to : from, part, [&](char *row) {
      addresses.push_back(row);
      list.address_bits |= number(row);
    });
    // The vector is pageable, so the call has read it by the time it returns.
    RETURN_IF_FAILED(
        cudaMemcpyAsync(static_cast<void *>(slot.addresses), static_cast<void *>(addresses.data()),
                        list.count * sizeof(char *), cudaMemcpyHostToDevice, slot.stream));
    return launch_copy(list, slot.stream);
  }

  const Endpoint &destination;
  const Endpoint &source;
  const Loop &loop;
  cudaMemcpyKind kind; ///< Of the step that crosses the link.
  bool packs;
  bool uses_scratch;
  bool possible;
  std::size_t buffer_size = Lane::small_buffer;
  std::size_t lanes = 1;
  Staging staging;
  char *scratch = nullptr;
  std::atomic<std::size_t> next_piece = 0;
};

} // namespace

std::optional<cudaError_t> copy_in_pieces(const Endpoint &destination, const Endpoint &source,
                                          const Loop &loop, bool in_order, bool may_use_kernels) {
  return Pipeline(destination, source, loop, in_order, may_use_kernels).run();
}

} // namespace flatten_rt::detail

#include "copy/kernels.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace flatten_rt::detail {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned tile_bits = 10;
constexpr unsigned tile_words = 1U << tile_bits;
constexpr std::size_t most_blocks = 1U << 20;
/// Runs of this many bytes use whole memory transactions without any reordering.
constexpr std::size_t long_run = 64;

/// A box cut into tiles of `tile_words` along two of its axes.
struct Tiling {
  char *to;
  const char *from;
  Axis x, y;
  unsigned x_bits; ///< A tile is 2^x_bits words along x.
  bool transposes; ///< The source is contiguous along x and the destination along y.
  int rest_rank;
  Axis rest[max_rank + 1];
  std::size_t x_tiles, y_tiles, tiles;
};

template <class Word> __global__ void copy_tiles(const Tiling tiling) {
  // Each line has a spare word, so that a column spreads over the banks.
  __shared__ Word staged[tile_words * 3 / 2];
  const unsigned y_bits = tile_bits - tiling.x_bits;
  const unsigned x_size = 1U << tiling.x_bits;
  const unsigned y_size = 1U << y_bits;

  for (std::size_t tile = blockIdx.x; tile < tiling.tiles; tile += gridDim.x) {
    const std::ptrdiff_t first_x = tile % tiling.x_tiles * x_size;
    std::size_t rest = tile / tiling.x_tiles;
    const std::ptrdiff_t first_y = rest % tiling.y_tiles * y_size;
    rest /= tiling.y_tiles;
    char *to = tiling.to + first_x * tiling.x.to + first_y * tiling.y.to;
    const char *from = tiling.from + first_x * tiling.x.from + first_y * tiling.y.from;
    for (int position = 0; position < tiling.rest_rank; ++position) {
      const Axis axis = tiling.rest[position];
      const std::ptrdiff_t index = rest % axis.extent;
      rest /= axis.extent;
      to += index * axis.to;
      from += index * axis.from;
    }
    const auto inside = [&](unsigned x, unsigned y) {
      return x < tiling.x.extent - first_x && y < tiling.y.extent - first_y;
    };

    for (unsigned pass = 0; pass < tile_words / threads; ++pass) {
      const unsigned word = pass * threads + threadIdx.x;
      const unsigned x = word & (x_size - 1);
      const unsigned y = word >> tiling.x_bits;
      if (inside(x, y))
        staged[y * (x_size + 1) + x] =
            *reinterpret_cast<const Word *>(from + x * tiling.x.from + y * tiling.y.from);
    }
    __syncthreads();
    for (unsigned pass = 0; pass < tile_words / threads; ++pass) {
      const unsigned word = pass * threads + threadIdx.x;
      const unsigned x = tiling.transposes ? word >> y_bits : word & (x_size - 1);
      const unsigned y = tiling.transposes ? word & (y_size - 1) : word >> tiling.x_bits;
      if (inside(x, y))
        *reinterpret_cast<Word *>(to + x * tiling.x.to + y * tiling.y.to) =
            staged[y * (x_size + 1) + x];
    }
    __syncthreads();
  }
}

template <class Word> __global__ void copy_listed(const RowList list) {
  const std::size_t width = list.width / sizeof(Word);
  const std::size_t word = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (word >= list.count * width)
    return;
  Word &in_row = reinterpret_cast<Word *>(list.addresses[word / width])[word % width];
  Word &in_buffer = reinterpret_cast<Word *>(list.packed)[word];
  (list.unpacks ? in_row : in_buffer) = list.unpacks ? in_buffer : in_row;
}

/// Calls `launch` with the widest word that divides every address, stride and width in `bits`.
template <class Launch> cudaError_t with_word(std::size_t bits, const Launch &launch) {
  if (bits % 16 == 0)
    return launch(uint4());
  if (bits % 8 == 0)
    return launch(std::uint64_t());
  if (bits % 4 == 0)
    return launch(std::uint32_t());
  return bits % 2 == 0 ? launch(std::uint16_t()) : launch(std::uint8_t());
}

template <class Argument>
cudaError_t launch(void (*kernel)(Argument), std::size_t blocks, Argument argument,
                   cudaStream_t stream) {
  void *arguments[] = {&argument};
  return cudaLaunchKernel(reinterpret_cast<const void *>(kernel), static_cast<unsigned>(blocks),
                          threads, arguments, 0, stream);
}

unsigned bits_to_cover(std::size_t extent) {
  unsigned bits = 0;
  while (bits < tile_bits && (std::size_t{1} << bits) < extent)
    ++bits;
  return bits;
}

/// Moves the axis at `chosen` out of those that are not tiled.
Axis take(Tiling &tiling, Axis *chosen) {
  const Axis axis = *chosen;
  std::copy(chosen + 1, tiling.rest + tiling.rest_rank--, chosen);
  return axis;
}

Tiling cut_into_tiles(const Box &box, std::ptrdiff_t word) {
  Tiling tiling{box.to, box.from};
  Axis *const axes = tiling.rest;
  axes[0] = {box.run / word, word, word};
  std::copy_n(box.axes, box.rank, axes + 1);
  tiling.rest_rank = box.rank + 1;

  Axis *const along_destination = axes + 1;
  Axis *const along_source =
      std::min_element(axes + 1, axes + tiling.rest_rank,
                       [](Axis a, Axis b) { return std::abs(a.from) < std::abs(b.from); });
  tiling.transposes = box.run < long_run && along_source != along_destination &&
                      along_source->extent * along_destination->extent >= threads;
  if (tiling.transposes) {
    tiling.x = take(tiling, along_source);
    tiling.y = take(tiling, along_destination);
    // Square, unless an axis is too short for that.
    tiling.x_bits = std::min(bits_to_cover(tiling.x.extent),
                             tile_bits - std::min(bits_to_cover(tiling.y.extent), tile_bits / 2));
  } else {
    tiling.x = take(tiling, axes->extent > 1 || box.rank < 2 ? axes : along_destination);
    tiling.y = take(tiling, std::max_element(axes, axes + tiling.rest_rank,
                                             [](Axis a, Axis b) { return a.extent < b.extent; }));
    tiling.x_bits = bits_to_cover(tiling.x.extent);
  }
  tiling.x_bits = std::max(tiling.x_bits, 1U); // The spare words must fit.

  tiling.x_tiles = ((tiling.x.extent - 1) >> tiling.x_bits) + 1;
  tiling.y_tiles = ((tiling.y.extent - 1) >> (tile_bits - tiling.x_bits)) + 1;
  tiling.tiles = tiling.x_tiles * tiling.y_tiles;
  for (int position = 0; position < tiling.rest_rank; ++position)
    tiling.tiles *= axes[position].extent;
  return tiling;
}

} // namespace

cudaError_t load_each_kernel() {
  cudaError_t error = cudaSuccess;
  cudaFuncAttributes attributes{};
  for (std::size_t size = 1; size <= sizeof(uint4) && error == cudaSuccess; size *= 2)
    error = with_word(size, [&](auto word) {
      const cudaError_t first = cudaFuncGetAttributes(&attributes, copy_tiles<decltype(word)>);
      return first != cudaSuccess ? first
                                  : cudaFuncGetAttributes(&attributes, copy_listed<decltype(word)>);
    });
  return error;
}

cudaError_t launch_copy(const Box &box, cudaStream_t stream) {
  if (box.rank == 0)
    return cudaMemcpyAsync(box.to, box.from, box.run, cudaMemcpyDefault, stream);
  std::size_t bits = box.run | reinterpret_cast<std::uintptr_t>(box.to) |
                     reinterpret_cast<std::uintptr_t>(box.from);
  for (int position = 0; position < box.rank; ++position)
    bits |= box.axes[position].to | box.axes[position].from;
  return with_word(bits, [&](auto word) {
    const Tiling tiling = cut_into_tiles(box, sizeof word);
    return launch(copy_tiles<decltype(word)>, std::min(tiling.tiles, most_blocks), tiling, stream);
  });
}

cudaError_t launch_copy(const RowList &list, cudaStream_t stream) {
  return with_word(list.address_bits | list.width, [&](auto word) {
    const std::size_t words = list.count * list.width / sizeof word;
    return launch(copy_listed<decltype(word)>, (words + threads - 1) / threads, list, stream);
  });
}

} // namespace flatten_rt::detail

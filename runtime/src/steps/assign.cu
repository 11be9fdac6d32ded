#include "steps/assign.h"

#include <cstdint>

namespace flatten_rt::detail {
namespace {

template <class Word>
__device__ void assign_word(const Assignment &work, std::ptrdiff_t x, std::ptrdiff_t y,
                            std::ptrdiff_t z) {
  const auto in = [&](const Lattice &lattice) {
    return reinterpret_cast<Word *>(lattice.first + x * lattice.steps[0] + y * lattice.steps[1] +
                                    z * lattice.steps[2]);
  };
  *in(work.to) = work.fills ? *reinterpret_cast<const Word *>(work.value) : *in(work.from);
}

__global__ void assign(const Assignments all) {
  const auto &counts = all.statements[0].counts;
  const std::ptrdiff_t x = std::ptrdiff_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (x >= counts[0])
    return;
  for (std::ptrdiff_t z = blockIdx.z; z < counts[2]; z += gridDim.z)
    for (std::ptrdiff_t y = blockIdx.y * blockDim.y + threadIdx.y; y < counts[1];
         y += gridDim.y * blockDim.y)
#pragma unroll
      for (int index = 0; index < Assignments::most && index < all.count; ++index) {
        const Assignment &work = all.statements[index];
        if (work.size == 8)
          assign_word<std::uint64_t>(work, x, y, z);
        else if (work.size == 4)
          assign_word<std::uint32_t>(work, x, y, z);
        else if (work.size == 2)
          assign_word<std::uint16_t>(work, x, y, z);
        else
          assign_word<std::uint8_t>(work, x, y, z);
      }
}

} // namespace

const void *assigning_kernel() { return reinterpret_cast<const void *>(assign); }

} // namespace flatten_rt::detail

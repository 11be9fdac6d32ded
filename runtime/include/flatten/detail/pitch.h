// The pitch that the library gives an array. Generated kernels have it as a constant.
#pragma once

#include "allocation.h"

namespace flatten_rt {
namespace detail {

/// The pitch, in elements, of a view for kernels with no option that demands another.
FLATTEN_ANYWHERE constexpr std::size_t padded_pitch(Space space, std::size_t element_size,
                                                    std::size_t rows, std::size_t columns) {
  // What a warp loads at once.
  constexpr std::size_t cache_line = 128;
  // Smaller arrays are copied from pageable memory, where gaps between rows double the time.
  constexpr std::size_t least_padded = std::size_t{4} << 20;
  if (space == Space::device && rows * columns * element_size < least_padded)
    return columns;
  const std::size_t power_of_two = element_size & (~element_size + 1);
  const std::size_t unit = power_of_two < cache_line ? cache_line / power_of_two : 1;
  const std::size_t padding = (unit - columns % unit) % unit;
  return padding <= columns / 8 && padding <= ~columns ? columns + padding : columns;
}

} // namespace detail
} // namespace flatten_rt

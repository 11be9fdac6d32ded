#include "memory/geometry.h"

#include "memory/memory.h"
#include "support/sizes.h"

#include <flatten/detail/pitch.h>

#include <algorithm>
#include <numeric>

namespace flatten_rt::detail {
namespace {

/// Rounds up to a multiple of `alignment` that is also a whole number of elements.
std::size_t align_row(const Request &request, std::size_t bytes, std::size_t alignment) {
  return round_up(bytes, std::lcm(alignment, request.element_size));
}

/// The bytes from one row to the next that the options demand.
std::size_t required_stride(const Request &request, std::size_t bytes) {
  const bool keeps_alignment = (request.options & (aligned | dense)) == aligned;
  return align_row(request, bytes, keeps_alignment ? natural_alignment(request.space) : 1);
}

std::size_t choose_pitch(const Request &request, std::size_t rows, std::size_t columns) {
  // An empty row still gets an address of its own, and CUDA a pitch that it accepts.
  const std::size_t width = times(std::max<std::size_t>(columns, 1), request.element_size);
  const std::size_t required = required_stride(request, width);
  const bool for_kernels = request.space == Space::device || request.space == Space::managed;
  if (!for_kernels || request.has_table || (request.options & dense) != 0 || required == too_large)
    return required;
  const std::size_t size = request.element_size;
  return times(padded_pitch(request.space, size, rows, required / size), size);
}

void lay_out_rectangle(const Request &request, std::size_t width, Geometry &geometry) {
  const int rank = request.rank;
  std::size_t stored[max_rank] = {};
  for (int dimension = 0; dimension < rank; ++dimension)
    stored[stored_position(dimension, request.inner, rank)] =
        dimension == rank - 1 ? width : request.extents[dimension];

  geometry.pitch = choose_pitch(request, product({stored, static_cast<std::size_t>(rank - 1)}),
                                stored[rank - 1]);
  geometry.placement.extents[rank - 1] = static_cast<std::ptrdiff_t>(stored[rank - 1]);
  std::size_t size = geometry.pitch;
  for (int position = rank - 2; position >= 0; --position) {
    geometry.placement.extents[position] = static_cast<std::ptrdiff_t>(stored[position]);
    geometry.placement.strides[position] = static_cast<std::ptrdiff_t>(size / request.element_size);
    size = times(size, stored[position]);
  }
  // Without rows the original never evaluated the width, however absurd.
  geometry.rows_size = geometry.rows == 0 ? 0 : size;
}

void lay_out_jagged_table(const Request &request, Geometry &geometry) {
  geometry.jagged_offsets.reserve(geometry.rows);
  std::size_t size = 0;
  for (std::size_t row = 0; row < geometry.rows; ++row) {
    geometry.jagged_offsets.push_back(size);
    size = plus(size, required_stride(request, request.bytes_of_row(request.function, row)));
  }
  // Empty rows at the end must still point into the block.
  geometry.rows_size = plus(size, 1);
}

void lay_out_jagged_view(const Request &request, Geometry &geometry) {
  std::size_t widest = 0;
  std::size_t used = 0;
  for (std::size_t row = 0; row < geometry.rows; ++row) {
    const std::size_t bytes = request.bytes_of_row(request.function, row);
    widest = std::max(widest, bytes);
    used = plus(used, bytes);
  }
  lay_out_rectangle(request, divide_up(widest, request.element_size), geometry);
  geometry.sparse = times(widest, geometry.rows) / 2 > used;
}

void append_tables(const Request &request, Geometry &geometry) {
  geometry.rows_size = round_up(geometry.rows_size, sizeof(void *));
  // One spare, so that an empty table at the end still points into the block.
  std::size_t entries = 1;
  for (std::size_t level = 1; level + 1 < static_cast<std::size_t>(request.rank); ++level) {
    geometry.tables = plus(geometry.tables, product({request.extents, level}));
    entries = plus(entries, product({request.extents, level + 1}));
  }
  geometry.size = plus(geometry.rows_size, times(entries, sizeof(void *)));
}

} // namespace

Geometry lay_out(const Request &request) {
  Geometry geometry;
  geometry.alignment = std::max(request.alignment, natural_alignment(request.space));
  geometry.rows = product({request.extents, static_cast<std::size_t>(request.rank - 1)});
  if (request.bytes_of_row == nullptr)
    lay_out_rectangle(request, request.extents[request.rank - 1], geometry);
  else if (request.has_table)
    lay_out_jagged_table(request, geometry);
  else
    lay_out_jagged_view(request, geometry);

  if (request.has_table && request.rank > 2)
    append_tables(request, geometry);
  else
    geometry.size = geometry.rows_size = std::max<std::size_t>(geometry.rows_size, 1);
  return geometry;
}

} // namespace flatten_rt::detail

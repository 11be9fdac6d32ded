// The arguments of a literal cudaMemcpy2D or cudaMemcpy3D.
#include "copy/endpoint.h"
#include "support/errors.h"

#include <flatten/host.h>

#include <cstdio>
#include <cstdlib>

namespace flatten_rt::detail {
namespace {

/// An empty table has no entry to read, and CUDA wants pointers even for an empty extent.
char nothing = 0;

/// Whether one pointer and these strides describe rows that follow one another as in a block.
bool is_in_order(const End &strided, const Loop &loop, const Block *block) {
  const int last = loop.levels - 1;
  auto inner = static_cast<std::ptrdiff_t>(loop.width);
  for (int level = last; level >= 0; --level) {
    const std::ptrdiff_t stride = strided.strides[level];
    if (loop.counts[level] == 1)
      continue;
    // The call may spell the block's own pitch, so every other row will not do.
    if (stride < inner || (level == last && block != nullptr && block->has_table &&
                           block->pitch != 0 && static_cast<std::size_t>(stride) != block->pitch))
      return false;
    if (level != last && loop.counts[last] > 1 && strided.strides[last] != 0 &&
        stride % strided.strides[last] != 0)
      return false;
    inner = stride * static_cast<std::ptrdiff_t>(loop.counts[level]);
  }
  return true;
}

/// The end with strides in place of its table. Ends the program if there are none that fit.
End require_strided(const End &end, const Loop &loop, const char *call) {
  if (!is_listed(end))
    return end;
  const End strided = extrapolate(end, loop);
  const std::shared_ptr<Block> block = find_block(strided.base);
  Index last{};
  for (int level = 0; level < loop.levels; ++level)
    last[level] = static_cast<std::ptrdiff_t>(loop.counts[level] - 1);
  if (is_in_order(strided, loop, block.get()) && agree(end, strided, loop) &&
      find_block(row_at(end, loop.levels, last)) == block)
    return strided;
  std::fprintf(stderr,
               "flatten: the rows given to %s are not evenly spaced, in order, in one block. Were "
               "some swapped or replaced? flatten_rt::copy takes any rows.\n",
               call);
  std::abort();
}

void prepare(const void *address, const Loop &loop) {
  if (const std::shared_ptr<Block> block = find_block(address))
    without_exceptions([&] {
      block->prepare_for_copy(byte_count(loop), /*may_write=*/true);
      return cudaSuccess;
    });
}

cudaPitchedPtr describe_volume(const End &end, const Loop &loop) {
  const End strided = require_strided(end, loop, "params3D");
  const auto [planes, rows] = std::pair(loop.counts[0], loop.counts[1]);
  // The stride of a dimension with one iteration says nothing.
  const std::size_t slice = strided.strides[0];
  const std::size_t pitch = rows > 1 ? strided.strides[1] : (planes > 1 ? slice : loop.width);
  return {strided.base, pitch, loop.width, planes > 1 && pitch != 0 ? slice / pitch : rows};
}

} // namespace

void *first_of_block(const End &table, std::size_t rows, std::size_t width) {
  if (rows == 0)
    return &nothing;
  const Loop loop{.levels = 1, .counts = {rows}, .width = width};
  if (width == 0)
    return row_at(table, 1, {});
  void *first = require_strided(table, loop, "block_of").base;
  prepare(first, loop);
  return first;
}

cudaMemcpy3DParms describe_3d(const End &destination, const End &source, const Loop &loop) {
  cudaMemcpy3DParms parameters{};
  if (byte_count(loop) == 0) {
    parameters.srcPtr = parameters.dstPtr = {&nothing, 1, 1, 1};
    parameters.kind = cudaMemcpyHostToHost;
    return parameters;
  }
  parameters.dstPtr = describe_volume(destination, loop);
  parameters.srcPtr = describe_volume(source, loop);
  parameters.extent = {loop.width, loop.counts[1], loop.counts[0]};
  parameters.kind = loop.kind;
  if (loop.kind != cudaMemcpyHostToHost)
    for (const void *address : {parameters.dstPtr.ptr, parameters.srcPtr.ptr})
      prepare(address, loop);
  return parameters;
}

} // namespace flatten_rt::detail

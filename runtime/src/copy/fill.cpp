// The loop of cudaMemset, in as few calls as its rows allow.
#include "copy/box.h"
#include "copy/endpoint.h"
#include "support/errors.h"

namespace flatten_rt::detail {
namespace {

cudaError_t fill_strided(const End &end, int value, const Loop &loop) {
  return for_each_plane(Boxes(end, end, loop), [&](Plane plane) {
    return plane.rows.extent == 1 ? cudaMemsetAsync(plane.to, value, plane.run, loop.stream)
                                  : cudaMemset2DAsync(plane.to, plane.rows.to, value, plane.run,
                                                      plane.rows.extent, loop.stream);
  });
}

cudaError_t fill_examined(const Endpoint &rows, int value, const Loop &loop) {
  if (!is_listed(rows.end) && !rows.irregular)
    RETURN_IF_FAILED(fill_strided(rows.end, value, loop));
  else
    RETURN_IF_FAILED(row_by_row(loop, [&](const Index &index, const Loop &row) {
      return fill_strided(single_row(rows.end, loop.levels, index), value, row);
    }));
  // cudaMemset waits when the host can see the memory.
  return rows.place == Place::device ? cudaSuccess : cudaStreamSynchronize(loop.stream);
}

} // namespace

cudaError_t fill_rows(const End &destination, int value, const Loop &loop) {
  if (byte_count(loop) == 0)
    return cudaSuccess;
  if (byte_count(loop) > PTRDIFF_MAX || destination.base == nullptr)
    return refuse_rows(loop.stream);
  return without_exceptions(
      [&] { return fill_examined(examine(destination, loop, Claim::device), value, loop); });
}

} // namespace flatten_rt::detail

#include "copy/box.h"

#include "support/errors.h"
#include "support/immortal.h"

#include <cstdlib>
#include <mutex>
#include <set>

namespace flatten_rt::detail {
namespace {

// What the copy engines could have moved in the time that these take, in bytes.
constexpr std::size_t cost_of_call = 200 * KiB;
constexpr std::size_t cost_of_row = 100;
constexpr std::size_t cost_of_pageable_row = 15 * KiB;
/// The alternative is a kernel or a pass over the data on the host, which is not free either.
constexpr std::size_t tolerated_cost = 2 * cost_of_call;
constexpr std::size_t tolerated_share = 16;

struct Loaded {
  std::mutex mutex;
  std::set<unsigned long long> contexts;

  bool in(const Context &context) {
    const std::lock_guard lock(mutex);
    return contexts.contains(context.id);
  }
};

/// Adds an axis in its place by the destination's strides.
void insert(Box &box, Axis axis) {
  if (axis.extent == 1)
    return;
  int position = box.rank++;
  for (; position > 0 && std::abs(box.axes[position - 1].to) > std::abs(axis.to); --position)
    box.axes[position] = box.axes[position - 1];
  box.axes[position] = axis;
}

/// Joins each axis that continues the run, or the axis inside it, in both ends.
void merge_axes(Box &box) {
  const auto continues = [](Axis outer, Axis inner) {
    const auto extent = static_cast<std::ptrdiff_t>(inner.extent);
    return outer.to == inner.to * extent && outer.from == inner.from * extent;
  };
  int kept = 0;
  for (const Axis axis : std::span(box.axes, box.rank)) {
    if (kept == 0 && continues(axis, {box.run, 1, 1}))
      box.run *= axis.extent;
    else if (kept > 0 && continues(axis, box.axes[kept - 1]))
      box.axes[kept - 1].extent *= axis.extent;
    else
      box.axes[kept++] = axis;
  }
  box.rank = kept;
}

/// `columns` units of each row, of which `run` bytes each are copied.
Box make_box(const End &destination, const End &source, const Loop &loop, std::size_t columns,
             std::size_t run) {
  Box box{static_cast<char *>(destination.base), static_cast<const char *>(source.base), run};
  insert(box, {columns, unit_stride(destination, run), unit_stride(source, run)});
  for (int level = 0; level < loop.levels; ++level)
    insert(box, {loop.counts[level], destination.strides[level], source.strides[level]});
  merge_axes(box);
  return box;
}

/// Whether the innermost axis can be the rows of a 2D call.
bool has_planes(const Box &box) {
  if (box.rank == 0)
    return false;
  const auto [least, most] = std::minmax(box.axes[0].to, box.axes[0].from);
  int max_pitch = 0;
  return least >= static_cast<std::ptrdiff_t>(box.run) &&
         cudaDeviceGetAttribute(&max_pitch, cudaDevAttrMaxPitch, current_device()) == cudaSuccess &&
         most <= max_pitch;
}

cudaError_t for_each_along(std::span<const Axis> axes, Plane plane,
                           const std::function<cudaError_t(Plane)> &action) {
  if (axes.empty())
    return action(plane);
  const Axis outermost = axes.back();
  for (std::ptrdiff_t index = 0; index < static_cast<std::ptrdiff_t>(outermost.extent); ++index)
    RETURN_IF_FAILED(for_each_along(axes.first(axes.size() - 1),
                                    {plane.to + index * outermost.to,
                                     plane.from + index * outermost.from, plane.run, plane.rows},
                                    action));
  return cudaSuccess;
}

} // namespace

Boxes::Boxes(const End &destination, const End &source, const Loop &loop) {
  const bool transposes = is_transposed(destination) || is_transposed(source);
  const std::size_t unit = transposes ? grain(destination, source) : loop.width;
  const std::size_t remainder = loop.width % unit;
  const std::size_t whole = loop.width - remainder;
  if (whole != 0)
    boxes[count++] = make_box(destination, source, loop, whole / unit, unit);
  if (remainder != 0)
    boxes[count++] =
        make_box(offset(destination, {}, whole), offset(source, {}, whole), loop, 1, remainder);
}

cudaError_t for_each_plane(const Boxes &boxes, const std::function<cudaError_t(Plane)> &action) {
  for (const Box &box : boxes) {
    const bool planar = has_planes(box);
    const Plane first{box.to, box.from, box.run, planar ? box.axes[0] : Axis{1, 0, 0}};
    RETURN_IF_FAILED(
        for_each_along(std::span(box.axes, box.rank).subspan(planar ? 1 : 0), first, action));
  }
  return cudaSuccess;
}

bool suits_copy_engine(const Boxes &boxes, bool pageable) {
  std::size_t bytes = 0;
  std::size_t cost = 0;
  for (const Box &box : boxes) {
    std::size_t runs = 1;
    for (const Axis axis : std::span(box.axes, box.rank))
      runs *= axis.extent;
    const std::size_t calls = has_planes(box) ? runs / box.axes[0].extent : runs;
    bytes += runs * box.run;
    cost += calls * cost_of_call + runs * (pageable ? cost_of_pageable_row : cost_of_row);
  }
  return cost <= cost_of_call + tolerated_cost + bytes / tolerated_share;
}

cudaError_t copy_by_engine(const Boxes &boxes, cudaMemcpyKind kind, cudaStream_t stream,
                           Completion completion) {
  // The blocking calls return as soon as pageable memory is staged, which is quicker than waiting,
  // but here they always mean the legacy stream.
  const bool blocking_calls = completion != Completion::queued && stream == cudaStreamLegacy;
  RETURN_IF_FAILED(for_each_plane(boxes, [&](Plane plane) {
    const auto [to, from, run, rows] = plane;
    if (rows.extent == 1)
      return blocking_calls ? cudaMemcpy(to, from, run, kind)
                            : cudaMemcpyAsync(to, from, run, kind, stream);
    return blocking_calls
               ? cudaMemcpy2D(to, rows.to, from, rows.from, run, rows.extent, kind)
               : cudaMemcpy2DAsync(to, rows.to, from, rows.from, run, rows.extent, kind, stream);
  }));
  return completion == Completion::blocking && !blocking_calls ? cudaStreamSynchronize(stream)
                                                               : cudaSuccess;
}

void load_kernels(const Context &context) {
  Loaded &loaded = immortal<Loaded>();
  if (loaded.in(context) || quietly(context, load_each_kernel) != cudaSuccess)
    return;
  const std::lock_guard lock(loaded.mutex);
  loaded.contexts.insert(context.id);
}

bool kernels_are_loaded() { return immortal<Loaded>().in(Context::current()); }

cudaError_t copy_by_kernel(const Boxes &boxes, cudaStream_t stream) {
  for (const Box &box : boxes)
    RETURN_IF_FAILED(launch_copy(box, stream));
  return cudaSuccess;
}

} // namespace flatten_rt::detail

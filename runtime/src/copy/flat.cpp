// One cudaMemcpy between arrays that are flat only in their logical order.
#include "copy/rows.h"
#include "memory/block.h"
#include "support/errors.h"

#include <cstring>
#include <memory>
#include <optional>
#include <vector>

namespace flatten_rt::detail {
namespace {

/// A plain pointer, the base of a transposed view, or the rows of nested containers.
class Flat {
public:
  explicit Flat(const FlatEnd &end) : base(end.base), nested(end.each_row != nullptr) {
    if (nested)
      end.each_row(base, &Flat::add_row, this);
    else if (const auto block = find_live_block(base); block && block->start == base)
      adoption = block->adoption;
  }

  std::size_t capacity() const {
    if (adoption)
      return byte_count(adoption->shape);
    return nested ? total : too_large;
  }

  bool is_transposed() const { return adoption.has_value(); }

  /// The loop nest that this end dictates, if any.
  std::optional<Loop> shape() const {
    if (adoption)
      return adoption->shape;
    if (nested)
      return Loop{.levels = 1, .counts = {rows.size()}, .width = rows.front().size()};
    return std::nullopt;
  }

  /// This end cut into the rows of `wanted`, if it can be. Valid until the next call.
  std::optional<End> as(const Loop &wanted) {
    if (adoption) {
      const bool same = adoption->shape.width == wanted.width &&
                        std::ranges::equal(adoption->shape.counts, wanted.counts);
      return same ? std::optional(adoption->end) : std::nullopt;
    }
    if (!nested)
      return packed(base, wanted);
    if (!std::ranges::all_of(rows, [&](auto row) { return row.size() == wanted.width; }))
      return std::nullopt;
    nest = wanted;
    return End{.base = this, .list = &Flat::list, .element_size = 1};
  }

  /// Calls `visit(row, offset, size)` for the rows of containers that hold the first `size` bytes.
  template <class Visit> void for_each_segment(std::size_t size, const Visit &visit) const {
    std::size_t done = 0;
    for (auto row = rows.begin(); done < size; done += row++->size())
      visit(row->data(), done, std::min(row->size(), size - done));
  }

  bool is_nested() const { return nested; }

private:
  static void add_row(void *self, void *row, std::size_t bytes) {
    Flat &flat = *static_cast<Flat *>(self);
    if (bytes != 0)
      flat.rows.emplace_back(static_cast<char *>(row), bytes);
    flat.total += bytes;
  }

  static void list(const void *self, const std::ptrdiff_t *index, std::size_t count, char **out) {
    const Flat &flat = *static_cast<const Flat *>(self);
    std::size_t first = 0;
    for (int level = 0; level < flat.nest.levels; ++level)
      first = first * flat.nest.counts[level] + index[level];
    for (std::size_t row = 0; row < count; ++row)
      out[row] = flat.rows[first + row].data();
  }

  void *base;
  bool nested;
  std::optional<Adoption> adoption;
  std::vector<std::span<char>> rows;
  std::size_t total = 0;
  Loop nest{};
};

/// Copies the first `call.width` bytes of `shape`: whole planes, then whole rows, then a part.
cudaError_t copy_leading(const End &destination, const End &source, const Loop &shape,
                         const Loop &call) {
  Loop part = shape;
  part.kind = call.kind;
  part.stream = call.stream;
  Index origin{};
  const auto copy_part = [&] {
    return copy_rows(offset(destination, origin, 0), offset(source, origin, 0), part);
  };
  std::size_t left = call.width;
  for (int level = 0; level < shape.levels; ++level) {
    part.counts[level] = 1;
    const std::size_t step = byte_count(part);
    part.counts[level] = left / step;
    RETURN_IF_FAILED(copy_part());
    origin[level] = static_cast<std::ptrdiff_t>(std::exchange(part.counts[level], 1));
    left %= step;
  }
  part.width = left;
  return copy_part();
}

cudaError_t copy_between(Flat &destination, Flat &source, const Loop &call);

/// For ends whose rows do not line up.
cudaError_t copy_through_buffer(Flat &destination, Flat &source, Loop call) {
  const auto buffer = std::make_unique_for_overwrite<char[]>(call.width);
  Flat middle({buffer.get(), nullptr});
  call.kind = cudaMemcpyDefault;
  if (source.is_nested())
    source.for_each_segment(call.width, [&](const char *row, std::size_t at, std::size_t size) {
      std::memcpy(&buffer[at], row, size);
    });
  else
    RETURN_IF_FAILED(copy_between(middle, source, call));

  if (!destination.is_nested())
    return copy_between(destination, middle, call);
  destination.for_each_segment(call.width, [&](char *row, std::size_t at, std::size_t size) {
    std::memcpy(row, &buffer[at], size);
  });
  return cudaSuccess;
}

cudaError_t copy_between(Flat &destination, Flat &source, const Loop &call) {
  const Flat &leader = destination.is_transposed() || !source.shape() ? destination : source;
  const Loop shape = leader.shape().value_or(Loop{.levels = 1, .counts = {1}, .width = call.width});
  const std::optional<End> to = destination.as(shape);
  const std::optional<End> from = source.as(shape);
  if (to && from && grain(*to, *from) == grain(*from, *to))
    return copy_leading(*to, *from, shape, call);
  return copy_through_buffer(destination, source, call);
}

} // namespace

cudaError_t copy_prefix(const FlatEnd &destination, const FlatEnd &source, const Loop &loop) {
  if (loop.width == 0)
    return cudaSuccess;
  return without_exceptions([&] {
    Flat to(destination);
    Flat from(source);
    if (loop.width > std::min(to.capacity(), from.capacity()))
      return refuse_rows(loop.stream);
    return copy_between(to, from, loop);
  });
}

} // namespace flatten_rt::detail

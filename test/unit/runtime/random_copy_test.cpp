// Random copies and fills against a model that moves one byte at a time, in the loop's order.
// Ranks and element sizes vary at run time, so this calls the functions behind the templates.
#include "fixture.h"

#include <algorithm>
#include <numeric>
#include <random>

using namespace rt::detail;

namespace {

using Random = std::mt19937_64;

std::size_t between(Random &random, std::size_t least, std::size_t most) {
  return least + random() % (most - least + 1);
}

template <class T> T any_of(Random &random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

enum class Layout { row_major, transposed, even_table, shuffled_table, repeating_table };

/// An array that is somewhat larger than a loop, and what its bytes should be.
class Array {
public:
  Array(Random &random, const Loop &loop, std::size_t element, bool may_transpose) : loop(loop) {
    space = any_of(random, {Space::host, Space::host, Space::device, Space::device, Space::device,
                            Space::managed, Space::pinned});
    Layout layout = static_cast<Layout>(between(random, 0, 4));
    if (layout == Layout::transposed && !may_transpose)
      layout = Layout::row_major;
    allocate(random, element, layout == Layout::transposed);
    if (layout != Layout::row_major && layout != Layout::transposed)
      build_table(random, layout);
    expected.resize(size);
    std::ranges::generate(expected, [state = random()]() mutable {
      return static_cast<char>((state = state * 6364136223846793005U + 1) >> 56);
    });
    EXPECT_CUDA(cudaMemcpy(base, expected.data(), size, cudaMemcpyDefault));
  }
  Array(const Array &) = delete;
  ~Array() { EXPECT_CUDA(rt::device_free(base)); }

  char &model(std::size_t row, std::size_t byte) {
    if (end.column_stride != 0)
      byte = byte / end.element_size * end.column_stride + byte % end.element_size;
    return expected[rows[row] - base + byte];
  }
  bool matches_model() const { return read(base, size) == expected; }
  bool on_host() const { return space == Space::host || space == Space::pinned; }

  End end{};
  Space space;

private:
  void allocate(Random &random, std::size_t element, bool transposed) {
    const int levels = loop.levels;
    Request request{.space = space,
                    .options = any_of(random, {0U, rt::dense, rt::never_pin}),
                    .element_size = element,
                    .alignment = 1,
                    .rank = levels + 1,
                    .inner = transposed ? static_cast<int>(random() % levels) : levels};
    for (int level = 0; level <= levels; ++level)
      request.extents[level] =
          any_of(random, {0, 0, 1, 2}) +
          (level < levels ? loop.counts[level] : (loop.width - 1) / element + 1);
    Placement placement{};
    EXPECT_EQ(rt::detail::allocate(request, placement), cudaSuccess);
    base = static_cast<char *>(placement.base);
    size = placement.extents[0] * placement.strides[0] * element;
    end = describe_stored(base, element, request.rank, request.inner, placement.strides);

    // Small blocks are pinned only by repeated use.
    for (int uses = any_of(random, {0, 0, 20}); uses > 0; --uses)
      rt::pinned(base);

    rows = {base};
    for (int level = 0; level < levels; ++level) {
      std::vector<char *> finer;
      for (char *outer : rows)
        for (std::size_t index = 0; index < loop.counts[level]; ++index)
          finer.push_back(outer + index * end.strides[level]);
      rows = finer;
    }
  }

  void build_table(Random &random, Layout layout) {
    if (layout != Layout::even_table)
      std::ranges::shuffle(rows, random);
    if (layout == Layout::repeating_table)
      rows[random() % rows.size()] = rows.front();
    end = {.base = this, .list = &Array::list, .element_size = end.element_size};
  }

  static void list(const void *self, const std::ptrdiff_t *index, std::size_t count, char **out) {
    const Array &array = *static_cast<const Array *>(self);
    std::size_t first = 0;
    for (int level = 0; level < array.loop.levels; ++level)
      first = first * array.loop.counts[level] + index[level];
    std::copy_n(&array.rows[first], count, out);
  }

  Loop loop;
  char *base = nullptr;
  std::size_t size = 0;
  std::vector<char *> rows; ///< In the loop's order.
  std::vector<char> expected;
};

std::size_t rows_of(const Loop &loop) {
  return std::accumulate(loop.counts, loop.counts + loop.levels, 1UL, std::multiplies());
}

/// About `bytes` in all, with some dimensions far longer than others.
Loop random_loop(Random &random, std::size_t element, std::size_t bytes) {
  constexpr std::size_t most_rows = 40'000;
  Loop loop{.levels = any_of(random, {1, 1, 1, 2, 2, 3, 7}),
            .stream = any_of(random, {cudaStreamLegacy, cudaStreamPerThread})};
  std::fill_n(loop.counts, loop.levels, 1);
  std::size_t columns = 1;
  while (rows_of(loop) * columns * element < bytes) {
    const std::size_t dimension = between(random, 0, loop.levels);
    const std::size_t room = bytes / (rows_of(loop) * columns * element) + 1;
    const std::size_t factor = std::min(room, between(random, 2, any_of(random, {3, 40, 2000})));
    const bool widens =
        std::cmp_equal(dimension, loop.levels) || rows_of(loop) * factor > most_rows;
    (widens ? columns : loop.counts[dimension]) *= factor;
  }
  loop.width = columns * element - (random() % 4 == 0 ? random() % element : 0);
  return loop;
}

cudaMemcpyKind kind_between(const Array &to, const Array &from) {
  if (from.on_host())
    return to.on_host() ? cudaMemcpyHostToHost : up;
  return to.on_host() ? down : cudaMemcpyDeviceToDevice;
}

void try_seed(std::size_t seed, std::size_t most_bytes) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  Random random(seed);
  const std::size_t element = any_of(random, {1, 2, 4, 4, 8, 12, 16, 80});
  Loop loop = random_loop(random, element, between(random, 1, most_bytes));
  const bool queued = random() % 5 == 0;
  Array to(random, loop, element, !queued);
  Array from(random, loop, element, !queued);
  loop.kind = random() % 3 == 0 ? cudaMemcpyDefault : kind_between(to, from);

  const bool fills = !to.on_host() && random() % 8 == 0;
  if (fills)
    ASSERT_CUDA(fill_rows(to.end, 42, loop));
  else
    ASSERT_CUDA((queued ? copy_rows_async : copy_rows)(to.end, from.end, loop));
  for (std::size_t row = 0, rows = rows_of(loop); row < rows; ++row)
    for (std::size_t byte = 0; byte < loop.width; ++byte)
      to.model(row, byte) = fills ? char{42} : from.model(row, byte);
  EXPECT_TRUE(to.matches_model());
  EXPECT_TRUE(from.matches_model());
}

struct Sweep {
  std::size_t seeds;
  std::size_t most_bytes;
};

class RandomCopies : public Runtime, public testing::WithParamInterface<Sweep> {};

TEST_P(RandomCopies, MatchTheModel) {
  // The first seeds find the library's kernels not loaded.
  ASSERT_CUDA(cudaDeviceReset());
  rt::Transposed<int, 2, 0> earns_kernels = nullptr;
  for (std::size_t seed = 0; seed < GetParam().seeds && !HasFailure(); ++seed) {
    if (seed == GetParam().seeds / 4)
      rt::device_alloc(&earns_kernels, 100, 100);
    try_seed(seed + GetParam().most_bytes, GetParam().most_bytes);
  }
  EXPECT_CUDA(rt::device_free(earns_kernels));
}

#ifdef FLATTEN_STANDIN
constexpr std::size_t effort = 1; // It interprets the kernels.
#else
constexpr std::size_t effort = 8;
#endif

INSTANTIATE_TEST_SUITE_P(UpTo, RandomCopies,
                         testing::Values(Sweep{500 * effort, 40}, Sweep{1000 * effort, 4 * KiB},
                                         Sweep{100 * effort, 400 * KiB},
                                         Sweep{16 * effort, 6 * MiB}),
                         [](const auto &info) { return std::to_string(info.param.most_bytes); });

} // namespace

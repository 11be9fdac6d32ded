// Each kind of end, and the corners of what "a cudaMemcpy for each row" means.
#include "fixture.h"

#include <numeric>

namespace {

class Copy : public Runtime {
protected:
  static constexpr std::size_t row_bytes = 3 * sizeof(int);

  void SetUp() override {
    Runtime::SetUp();
    ASSERT_CUDA(rt::device_alloc<rt::aligned>(&device, 4, 3));
    ASSERT_CUDA(rt::copy(device, numbered(4, 3), 4, row_bytes, up));
  }
  void TearDown() override {
    EXPECT_CUDA(rt::device_free(device));
    Runtime::TearDown();
  }

  rt::Pitched<int, 2> device;
};

TEST_F(Copy, TakesCArraysAndPointersToRows) {
  int cells[4][5] = {};
  int (*rows)[5] = cells;
  ASSERT_CUDA(rt::copy(cells, device, 4, row_bytes, down));
  EXPECT_EQ(cells[3][2], 11);
  ASSERT_CUDA(rt::copy(device, rows + 2, 2, row_bytes, up));
  EXPECT_EQ(read(device[1], 3), (std::vector{9, 10, 11}));
}

TEST_F(Copy, StartsFromARowAndColumn) {
  Matrix host(3, std::vector<int>(3));
  ASSERT_CUDA(rt::copy(rt::from(host, 1, 1), rt::from(device, 2, 1), 2, 2 * sizeof(int), down));
  EXPECT_EQ(host, (Matrix{{0, 0, 0}, {0, 7, 8}, {0, 10, 11}}));
}

TEST_F(Copy, RepeatsASourceWithStrideZero) {
  const int row[] = {7, 8, 9};
  ASSERT_CUDA(rt::copy(device, rt::strided(row, 0), 4, row_bytes, up));
  EXPECT_EQ(downloaded(device, 4, 3), Matrix(4, {7, 8, 9}));
}

TEST_F(Copy, LetsTheLastOfOverlappingRowsWin) {
  std::vector<int> host(6);
  ASSERT_CUDA(rt::copy(rt::strided(host.data(), sizeof(int)), device, 4, row_bytes, down));
  EXPECT_EQ(host, (std::vector{0, 3, 6, 9, 10, 11}));

  const std::vector<int *> same_row(4, device[0]);
  ASSERT_CUDA(rt::copy(same_row, numbered(4, 3, 100), 4, row_bytes, up));
  EXPECT_EQ(read(device[0], 3), (std::vector{109, 110, 111}));
}

TEST_F(Copy, KeepsTheOrderOfRowsThatThreadsWouldShare) {
  constexpr std::size_t rows = 2500;
  constexpr std::size_t columns = 1000;
  constexpr std::size_t width = columns * sizeof(int);
  const Matrix host = numbered(rows, columns);
  rt::Pitched<int, 2> large;
  ASSERT_CUDA(rt::device_alloc(&large, rows, columns));
  ASSERT_CUDA(rt::copy(large, host, rows, width, up));
  const auto check = [&](const auto &source, std::size_t step, std::size_t period) {
    std::vector<int> expected(rows * step + columns);
    std::vector<int> actual = expected;
    std::vector<int *> table;
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::copy(host[row], &expected[row % period * step]);
      table.push_back(&actual[row % period * step]);
    }
    if (period == rows)
      EXPECT_CUDA(rt::copy(rt::strided(actual.data(), step * sizeof(int)), source, rows, width,
                           cudaMemcpyDefault));
    else
      EXPECT_CUDA(rt::copy(table, source, rows, width, cudaMemcpyDefault));
    EXPECT_TRUE(actual == expected) << step << ' ' << period;
  };
  for (const auto &[step, period] :
       {std::pair<std::size_t, std::size_t>(0, rows), {600, rows}, {columns, 7}}) {
    check(host, step, period);
    check(large, step, period);
  }
  EXPECT_CUDA(rt::device_free(large));
}

TEST_F(Copy, ReadsRowsThatItHasJustWritten) {
  ASSERT_CUDA(rt::copy(device + 1, device, 3, row_bytes, cudaMemcpyDeviceToDevice));
  EXPECT_EQ(downloaded(device, 4, 3), Matrix(4, {0, 1, 2}));
}

TEST_F(Copy, TakesATableOfHostAndDeviceRows) {
  int on_host[] = {-1, -2, -3};
  const int *mixed[] = {device[3], on_host, device[0]};
  EXPECT_EQ(downloaded(mixed, 3, 3), (Matrix{{9, 10, 11}, {-1, -2, -3}, {0, 1, 2}}));
}

TEST_F(Copy, FailsAtTheRowWhereTheLoopWould) {
  const int row[] = {7, 8, 9};
  const int *rows[] = {row, nullptr, row};
  EXPECT_EQ(rt::copy(device, rows, 3, row_bytes, up), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_EQ(downloaded(device, 3, 3), (Matrix{{7, 8, 9}, {3, 4, 5}, {6, 7, 8}}));
  EXPECT_EQ(rt::copy(device, rows, SIZE_MAX, SIZE_MAX, up), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

TEST_F(Copy, SharesManyScatteredRowsAmongThreads) {
  constexpr std::size_t rows = 150'000;
  const Matrix sent = numbered(rows, 7);
  rt::Pitched<int, 2> tall;
  ASSERT_CUDA(rt::device_alloc(&tall, rows, 7));
  ASSERT_CUDA(rt::copy(tall, sent, rows, 7 * sizeof(int), up));
  EXPECT_EQ(read(tall[rows - 1], 7), sent.back());

  Matrix received = numbered(rows, 7, -1);
  std::swap(received.front(), received.back());
  ASSERT_CUDA(rt::copy(received, tall, rows, 7 * sizeof(int), down));
  EXPECT_TRUE(received == sent);
  EXPECT_CUDA(rt::device_free(tall));
}

TEST_F(Copy, DoesNothingForEmptyLoops) {
  int **const none = nullptr;
  int ***const no_planes = nullptr;
  EXPECT_CUDA(rt::copy(device, none, -1, row_bytes, up));
  EXPECT_CUDA(rt::copy(none, device, 4, 0, down));
  EXPECT_CUDA(rt::fill(none, 1, 0, row_bytes));
  EXPECT_CUDA(cudaMemcpy3D(rt::params3D(rt::view(device, 2), no_planes, 0, 2, row_bytes, up)));
}

TEST_F(Copy, LiteralCallsStayValidWithoutColumns) {
  int *host[4];
  rt::host_alloc(host, 4, 0);
  EXPECT_CUDA(cudaMemcpy2D(device.data, device.pitch_bytes(), rt::pinned(host[0]),
                           rt::host_pitch(host[0]), 0, 4, up));
  rt::host_free(host, 4);
}

TEST_F(Copy, DescribesAMemcpy3D) {
  int **host[2];
  rt::host_alloc<rt::zeroed>(host, 2, 3, 4);
  ASSERT_CUDA(cudaMemcpy3D(rt::params3D(host, rt::view(device, 2), 2, 2, row_bytes, down)));
  EXPECT_EQ(read(host[1][1], 4), (std::vector{9, 10, 11, 0}));
  EXPECT_EQ(read(host[0][2], 4), (std::vector{0, 0, 0, 0}));
  ASSERT_CUDA(cudaMemcpy3D(rt::params3D(rt::view(device, 1), host, 2, 1, row_bytes, up)));
  EXPECT_EQ(read(device[1], 3), (std::vector{6, 7, 8}));
  rt::host_free(host, 2, 3);
}

TEST_F(Copy, TakesTheFirstRowOfABlock) {
  std::vector<int *> host(4);
  rt::host_alloc(host.data(), 4, 3);
  ASSERT_CUDA(cudaMemcpy2D(rt::block_of(host, 4, row_bytes), row_bytes, device.data,
                           device.pitch_bytes(), row_bytes, 4, down));
  EXPECT_EQ(host[3][2], 11);
  EXPECT_NE(rt::block_of(static_cast<int **>(nullptr), 0, row_bytes), nullptr);
  rt::host_free(host.data(), 4);
}

TEST(CopyDeathTest, LiteralCallsRefuseRowsThatHaveMoved) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  int **host[2];
  int other[2][4][3];
  rt::host_alloc(host, 2, 4, 3);
  std::swap(host[0][1], host[0][2]);
  EXPECT_DEATH(rt::block_of(host[0], 4, 12), "given to block_of are not evenly spaced");
  EXPECT_DEATH(rt::block_of(host[0], 2, 12), "given to block_of are not evenly spaced");
  std::swap(host[0][1], host[0][2]);
  std::swap(host[0], host[1]);
  EXPECT_DEATH(rt::params3D(other, host, 2, 4, 12, cudaMemcpyHostToHost), "given to params3D");
  rt::host_free(host, 2, 4);
}

class FlatCopy : public Runtime {
protected:
  template <int Inner, class... Extents> int *adopt(Extents... extents) {
    void *memory = nullptr;
    EXPECT_CUDA(cudaMalloc(&memory, (extents * ... * sizeof(int))));
    EXPECT_CUDA(cudaMemset(memory, 0, (extents * ... * sizeof(int))));
    blocks.push_back(memory);
    return rt::transposed_view<Inner>(static_cast<int *>(memory), extents...).data;
  }
  void TearDown() override {
    for (const void *block : blocks)
      EXPECT_CUDA(rt::device_free(block));
    Runtime::TearDown();
  }

  std::vector<void *> blocks;
};

TEST_F(FlatCopy, CopiesEveryPrefixInLogicalOrder) {
  std::vector<int> source(24);
  std::iota(source.begin(), source.end(), 1);
  int *stored = adopt<0>(2, 3, 4);
  for (int count = 0; count <= 24; ++count) {
    ASSERT_CUDA(rt::copy_flat(stored, source.data(), count * sizeof(int), up));
    const std::vector<int> raw = read(stored, 24);
    for (int logical = 0; logical < 24; ++logical)
      EXPECT_EQ(raw[logical % 12 * 2 + logical / 12], logical < count ? logical + 1 : 0);
  }
  EXPECT_EQ(rt::copy_flat(stored, source.data(), 25 * sizeof(int), up), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
}

TEST_F(FlatCopy, JoinsEndsOfAnyShape) {
  int *first = adopt<1>(2, 2, 3);
  int *same = adopt<0>(2, 2, 3);
  int *other = adopt<0>(3, 4);
  const std::size_t size = 12 * sizeof(int);
  ASSERT_CUDA(rt::copy_flat(first, numbered(4, 3), size, up));
  ASSERT_CUDA(rt::copy_flat(same, first, size, cudaMemcpyDeviceToDevice));
  ASSERT_CUDA(rt::copy_flat(other, same, size, cudaMemcpyDeviceToDevice));
  Matrix jagged = {std::vector<int>(2), {}, std::vector<int>(10)};
  ASSERT_CUDA(rt::copy_flat(jagged, other, size - sizeof(int), down));
  EXPECT_EQ(jagged, (Matrix{{0, 1}, {}, {2, 3, 4, 5, 6, 7, 8, 9, 10, 0}}));
}

} // namespace

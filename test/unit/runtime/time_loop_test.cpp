#include "fixture.h"

#include <flatten/generated.h>

namespace {

using flatten_rt::copies;
using flatten_rt::fills;
using flatten_rt::on_device;
using flatten_rt::Span;

constexpr int rows = 6;
constexpr int columns = 9;
constexpr Span down{0, rows};
constexpr Span across{0, columns};

class HostLoops : public testing::Test {
protected:
  void SetUp() override {
    for (auto *array : {&a, &b}) {
      ASSERT_EQ(flatten_rt::managed_alloc(array, rows, columns), cudaSuccess);
      for (int i = 0; i < rows; ++i)
        for (int j = 0; j < columns; ++j)
          (*array)[i][j] = (array == &a ? 0 : 100) + 10 * i + j;
    }
  }
  void TearDown() override {
    flatten_rt::device_free(a);
    flatten_rt::device_free(b);
  }

  static auto cell(flatten_rt::Pitched<int, 2> array, int down_by = 0, int right_by = 0) {
    return [=](int i, int j) { return &array[i + down_by][j + right_by]; };
  }
  static auto column(flatten_rt::Pitched<int, 2> array, int j) {
    return [=](int i) { return &array[i][j]; };
  }

  flatten_rt::Pitched<int, 2> a = nullptr;
  flatten_rt::Pitched<int, 2> b = nullptr;
};

TEST_F(HostLoops, StayOnTheHostOutsideATimeLoopAndUnderAGuard) {
  EXPECT_FALSE(on_device({copies(1, cell(a), cell(b), down, across)}));
  const flatten_rt::TimeLoop loop(0);
  const flatten_rt::InOrder order(flatten_rt::waits);
  EXPECT_FALSE(on_device({copies(1, cell(a), cell(b), down, across)}));
}

TEST_F(HostLoops, KeepTheOrderOfStatementsOnOneElement) {
  {
    const flatten_rt::TimeLoop loop(0);
    ASSERT_TRUE(on_device(
        {copies(1, cell(a), cell(b), down, across), fills(1, cell(b), 7.9, down, across)}));
  }
  EXPECT_EQ(a[5][8], 158);
  EXPECT_EQ(b[5][8], 7);
}

TEST_F(HostLoops, TakeColumnsThatInterleave) {
  const flatten_rt::TimeLoop loop(0);
  ASSERT_TRUE(on_device(
      {copies(1, column(a, 0), column(a, 1), down), copies(1, column(a, 8), column(a, 7), down)}));
  const flatten_rt::InOrder order(flatten_rt::waits);
  EXPECT_EQ(a[4][0], 41);
  EXPECT_EQ(a[4][8], 47);
}

TEST_F(HostLoops, RefuseStoresWhoseOrderMatters) {
  const flatten_rt::TimeLoop loop(0);
  const Span inner{0, rows - 1};
  EXPECT_FALSE(on_device({copies(1, cell(a, 1), cell(a), inner, across)}));
  EXPECT_FALSE(on_device({copies(1, cell(a, 0, 1), cell(a), down, inner)}));
  EXPECT_FALSE(on_device({copies(1, [&](int, int j) { return &a[0][j]; }, cell(b), down, across)}));
  EXPECT_FALSE(on_device({copies(1, cell(a), [&](int i, int j) { return &a[j][i]; }, down, down)}));
  EXPECT_FALSE(on_device({fills(1, column(a, 0), 1, down), fills(2, cell(a), 2, down, across)}));
}

TEST_F(HostLoops, RefuseMemoryOutsideManagedBlocks) {
  const flatten_rt::TimeLoop loop(0);
  int own[rows] = {};
  EXPECT_FALSE(on_device({copies(1, column(a, 0), [&](int i) { return &own[i]; }, down)}));
  EXPECT_FALSE(on_device({fills(1, column(a, 0), 1, Span{0, 100L * rows})}));
}

} // namespace

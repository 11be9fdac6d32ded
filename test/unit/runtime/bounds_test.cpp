// Under FLATTEN_CHECK_BOUNDS each subscript is checked against its own extent.
#define FLATTEN_CHECK_BOUNDS
#include <flatten/host.h>

#include <gtest/gtest.h>

namespace rt = flatten_rt;

namespace {

template <class View> struct Owned : View {
  Owned() { rt::host_alloc<rt::zeroed>(static_cast<View *>(this), 2, 3, 4); }
  ~Owned() { rt::host_free(static_cast<View &>(*this)); }
};

class BoundsDeathTest : public testing::Test {
protected:
  // A plain fork hangs once CUDA, or a tool that watches it, has started threads.
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(BoundsDeathTest, Subscripts) {
  const Owned<rt::Pitched<int, 3>> a;
  a[1][2][3] = 5;
  EXPECT_EQ(a.data[1 * a.slice + 2 * a.pitch + 3], 5);
  EXPECT_DEATH(a[2][0][0] = 1, "index 2 is outside extent 2");
  EXPECT_DEATH(a[0][3][0] = 1, "index 3 is outside extent 3");
  EXPECT_DEATH(a[0][0][4] = 1, "index 4 is outside extent 4");
  EXPECT_DEATH(a[1][1][-1] = 1, "index -1 is outside extent 4");
}

TEST_F(BoundsDeathTest, IndexExpressions) {
  const Owned<rt::Pitched<int, 3>> a;
  EXPECT_DEATH(a.data[2 * a.slice + 0 * a.pitch + 0] = 1, "index 2 is outside extent 2");
  EXPECT_DEATH(a.data[0 * a.slice + 3U * a.pitch + 0] = 1, "index 3 is outside extent 3");
  EXPECT_DEATH(a.data[0 * a.slice + 0 * a.pitch + 4L] = 1, "index 4 is outside extent 4");
  EXPECT_DEATH(a.data[1 * a.pitch + 3 + 1] = 1, "index 4 is outside extent 4");
  EXPECT_EQ(&a.data[a.slice + 2 * a.pitch + 4 - 1], &a[1][2][3]);
  EXPECT_EQ(&a.data[2 * a.pitch + 4 - 1], &a[0][2][3]);
}

TEST_F(BoundsDeathTest, Transposed) {
  const Owned<rt::Transposed<int, 3, 0>> t;
  t[1][2][3] = 5;
  EXPECT_EQ(t.data[2 * t.slice + 3 * t.pitch + 1], 5);
  EXPECT_DEATH(t[2][0][0] = 1, "index 2 is outside extent 2");
  EXPECT_DEATH(t[0][0][4] = 1, "index 4 is outside extent 4");
  EXPECT_DEATH(t.data[0 * t.slice + 0 * t.pitch + 2] = 1, "index 2 is outside extent 2");
}

TEST_F(BoundsDeathTest, OffsetViewsKeepTheirBlocksLimits) {
  const Owned<rt::Pitched<int, 3>> a;
  const auto second = a + 1;
  EXPECT_EQ(&second[-1][0][0], a.data);
  EXPECT_DEATH(second[1][0][0] = 1, "index 2 is outside extent 2");
}

TEST(Bounds, UnknownExtentsAreNotChecked) {
  int cells[6] = {};
  EXPECT_EQ(&rt::view(cells, 2)[0][5], &cells[5]);
}

} // namespace

// A block goes when its last row does, and no sooner.
#include "fixture.h"

#include <cstdlib>

namespace {

using Release = Runtime;

TEST_F(Release, CountsRowsOfViewsAndSingleRows) {
  rt::Pitched<int, 3> array;
  ASSERT_CUDA(rt::device_alloc(&array, 3, 2, 5));
  EXPECT_CUDA(rt::device_free(array + 1, 2, 2));
  EXPECT_CUDA(rt::device_free_row(array[0][1] + 4));
  EXPECT_TRUE(is_live(array.data));
  EXPECT_CUDA(rt::device_free_row(array[0][0]));
  EXPECT_FALSE(is_live(array.data));
}

TEST_F(Release, FollowsRowsSwappedBetweenTables) {
  int *a[2];
  int *b[2];
  rt::host_alloc(a, 2, 4);
  rt::host_alloc(b, 2, 4);
  std::swap(a[0], b[1]);
  rt::host_free(a, 2);
  EXPECT_TRUE(is_live(b[0]) && is_live(b[1]));
  rt::host_free(b, 2);
  EXPECT_FALSE(is_live(b[0]) || is_live(b[1]));
}

TEST_F(Release, KeepsLowerTablesWhoseRowsWentElsewhere) {
  int **a[1];
  int **b[1];
  rt::host_alloc(a, 1, 1, 4);
  rt::host_alloc(b, 1, 1, 4);
  std::swap(a[0][0], b[0][0]);
  rt::host_free(a, 1, 1);
  EXPECT_TRUE(is_live(b[0]));
  rt::host_free(b, 1, 1);
  EXPECT_FALSE(is_live(a[0]) || is_live(b[0]));
}

TEST_F(Release, TakesADeepTablePlaneByPlaneOrRowByRow) {
  int **planes[2];
  rt::host_alloc(planes, 2, 2, 4);
  rt::host_free(planes[0], 2);
  rt::host_free_row(planes[1][0]);
  EXPECT_TRUE(is_live(planes[1]));
  rt::host_free_row(planes[1][1]);
  EXPECT_FALSE(is_live(planes[1]));
}

TEST_F(Release, DoesNotWaitForRowsThatWereOnlySkipped) {
  rt::Pitched<int, 3> array;
  ASSERT_CUDA(rt::device_alloc(&array, rt::rows_from(1, 3), rt::rows_from(1, 3), 5));
  EXPECT_EQ(array.slice, 15);
  EXPECT_CUDA(rt::device_free(array[1], 3));
  EXPECT_CUDA(rt::device_free_row(array[2][1]));
  EXPECT_TRUE(is_live(array.data));
  EXPECT_CUDA(rt::device_free_row(array[2][2]));
  EXPECT_FALSE(is_live(array.data));
}

TEST_F(Release, SkipsNull) {
  int *rows[3];
  ASSERT_CUDA(rt::device_alloc(rows, 3, 4));
  EXPECT_CUDA(rt::device_free_row(std::exchange(rows[1], nullptr)));
  EXPECT_CUDA(rt::device_free(rows, 3));
  EXPECT_FALSE(is_live(rows[0]));
  EXPECT_CUDA(rt::device_free(rt::Pitched<int, 2>(nullptr), 3));
  EXPECT_CUDA(rt::device_free(static_cast<int **>(nullptr), 3));
  EXPECT_CUDA(rt::device_free_row(nullptr));
}

TEST_F(Release, HandsOtherMemoryToItsOwnDeallocator) {
  void *memory = nullptr;
  ASSERT_CUDA(cudaMalloc(&memory, 64));
  EXPECT_CUDA(rt::device_free_row(memory));
  EXPECT_EQ(rt::device_free_row(memory), cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST_F(Release, ForgetsATransposedView) {
  void *memory = nullptr;
  ASSERT_CUDA(cudaMalloc(&memory, 6 * sizeof(int)));
  const auto array = rt::transposed_view<0>(static_cast<int *>(memory), 2, 3);
  EXPECT_EQ(array.pitch, 2);
  EXPECT_CUDA(rt::device_free(array.data));
  EXPECT_FALSE(is_live(memory));
}

TEST_F(Release, WaitsForTheDeviceAndThenReusesTheMemory) {
  cudaStream_t stream = nullptr;
  ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  rt::Pitched<int, 2> first;
  ASSERT_CUDA(rt::device_alloc(&first, 77, 33));
  bool done = false;
  ASSERT_CUDA(
      cudaLaunchHostFunc(stream, [](void *flag) { *static_cast<bool *>(flag) = true; }, &done));
  EXPECT_CUDA(rt::device_free(first));
  EXPECT_TRUE(done);

  rt::Pitched<int, 2> second;
  ASSERT_CUDA(rt::device_alloc(&second, 77, 33));
  EXPECT_EQ(second, first);
  EXPECT_CUDA(rt::device_free(second));
  EXPECT_CUDA(cudaStreamDestroy(stream));
}

} // namespace

// Layout, options and failures of allocation.
#include "fixture.h"

#include <algorithm>

namespace {

using Allocation = Runtime;

template <class T, unsigned Options = 0>
std::size_t device_pitch(std::size_t width, std::size_t rows = 20000) {
  rt::Pitched<T, 2> array;
  EXPECT_CUDA(rt::device_alloc<Options>(&array, rows, width));
  const std::size_t pitch = array.pitch_bytes();
  EXPECT_CUDA(rt::device_free(array));
  return pitch;
}

struct Triple {
  float x, y, z;
};

TEST_F(Allocation, PadsDeviceRowsOnlyWhenThatWastesLittle) {
  EXPECT_EQ(device_pitch<float>(1001, 1100), 4096);
  EXPECT_EQ(device_pitch<float>(1001, 1000), 4004);
  EXPECT_EQ(device_pitch<float>(3), 12);
  EXPECT_EQ(device_pitch<float>(57), 256);
  EXPECT_EQ(device_pitch<float>(56), 224);
  EXPECT_EQ(device_pitch<Triple>(1000, 400), 1024 * sizeof(Triple));
  EXPECT_EQ((device_pitch<float, rt::dense>(1001, 1100)), 4004);
  EXPECT_EQ((device_pitch<float, rt::aligned>(3)), 256);
}

TEST_F(Allocation, StandsInForMallocPitch) {
  rt::Pitched<Triple, 2> array;
  std::size_t pitch = 0;
  ASSERT_CUDA(rt::device_alloc_pitch(&array, &pitch, 25, 4));
  EXPECT_EQ(pitch, 3 * sizeof(Triple));
  EXPECT_CUDA(rt::device_free(array, 4));
}

TEST_F(Allocation, FillsEveryLevelOfAHostTable) {
  short ***table[2];
  ASSERT_NE(rt::host_alloc(table, 2, 3U, 4L, 5), nullptr);
  for (int row = 0; row < 24; ++row)
    EXPECT_EQ(table[row / 12][row / 4 % 3][row % 4], table[0][0][0] + row * 5);
  EXPECT_EQ(rt::host_pitch(table[1][2][3]), 5 * sizeof(short));
  rt::host_free(table, 2, 3, 4);
}

TEST_F(Allocation, GivesEachSpaceItsKindOfMemory) {
  int *rows[4][1];
  ASSERT_CUDA(rt::device_alloc(rows[0], 1, 8));
  ASSERT_CUDA(rt::managed_alloc(rows[1], 1, 8));
  ASSERT_CUDA(rt::pinned_alloc(rows[2], 1, 8));
  ASSERT_NE(rt::host_alloc<rt::managed>(rows[3], 1, 8), nullptr);
  EXPECT_EQ(memory_type(rows[0][0]), cudaMemoryTypeDevice);
  EXPECT_EQ(memory_type(rows[1][0]), cudaMemoryTypeManaged);
  EXPECT_EQ(memory_type(rows[2][0]), cudaMemoryTypeHost);
  EXPECT_EQ(memory_type(rows[3][0]), cudaMemoryTypeManaged);
  for (int **table : rows)
    rt::host_free(table, 1);
}

TEST_F(Allocation, HonoursAlignment) {
  struct alignas(1024) Wide {
    char byte;
  };
  Wide *wide[2];
  char *narrow[2];
  ASSERT_NE(rt::host_alloc(wide, 2, 1), nullptr);
  ASSERT_NE(rt::host_alloc<rt::aligned>(narrow, 2, 3), nullptr);
  EXPECT_TRUE(is_aligned(wide[1], alignof(Wide)));
  EXPECT_TRUE(is_aligned(narrow[1], 16));
  rt::host_free(wide, 2);
  rt::host_free(narrow, 2);
}

TEST_F(Allocation, ZeroesReusedMemory) {
  for (const std::size_t size : {100 * KiB, 5 * MiB}) {
    char *dirty = rt::host_block<char>(size);
    std::fill_n(dirty, size, 1);
    rt::host_free_row(dirty);
    char *clean = rt::host_block<char, rt::zeroed>(size);
    EXPECT_EQ(std::count(clean, clean + size, 0), size);
    rt::host_free_row(clean);
  }
}

TEST_F(Allocation, JaggedTablesAreTight) {
  int *rows[4];
  ASSERT_NE(rt::host_alloc(rows, 4, rt::widths([](int row) { return row % 3 * 6; })), nullptr);
  EXPECT_EQ(rows[1], rows[0]);
  EXPECT_EQ(rows[2], rows[1] + 2);
  EXPECT_EQ(rows[3], rows[2] + 3);
  rt::host_free(rows, 4);
}

TEST_F(Allocation, JaggedViewsTakeTheWidestRowAndAvoidBackingMuchPadding) {
  rt::Pitched<int, 2> even;
  rt::Pitched<int, 2> skewed;
  ASSERT_CUDA(rt::device_alloc(&even, 4, rt::widths([](int row) { return 40 + row * 4; })));
  ASSERT_CUDA(rt::device_alloc(&skewed, 4, rt::widths([](int row) { return row ? 4 : 400; })));
  EXPECT_EQ(even.pitch, 13);
  EXPECT_EQ(memory_type(even.data), cudaMemoryTypeDevice);
  EXPECT_EQ(skewed.pitch, 100);
  EXPECT_EQ(memory_type(skewed.data), cudaMemoryTypeManaged);
  EXPECT_CUDA(rt::device_free(even, 4));
  EXPECT_CUDA(rt::device_free(skewed, 4));
}

TEST_F(Allocation, EmptyArraysAreNotNull) {
  for (const auto &[rows, columns] : {std::pair(0, 5), {5, 0}, {-3, 5}, {0, -1}}) {
    rt::Pitched<int, 2> array;
    ASSERT_CUDA(rt::device_alloc(&array, rows, columns));
    EXPECT_TRUE(array);
    EXPECT_CUDA(rt::device_free(array, rows));
    EXPECT_FALSE(is_live(array.data));
  }
  int **planes[2];
  EXPECT_NE(rt::host_alloc(planes, 0, 3, 4), nullptr);
  ASSERT_NE(rt::host_alloc(planes, 2, 0, 4), nullptr);
  rt::host_free(planes, 2, 0);
  EXPECT_FALSE(is_live(planes[1]));
}

TEST_F(Allocation, OverflowIsAnError) {
  const std::size_t huge = std::size_t{1} << 32;
  rt::Pitched<int, 3> array;
  EXPECT_EQ(rt::device_alloc(&array, huge, huge, 1), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
  EXPECT_FALSE(array);

  int cell = 0;
  int *rows[2] = {&cell, &cell};
  EXPECT_EQ(rt::host_alloc(rows, 2, -1), nullptr);
  EXPECT_EQ(rows[1], nullptr);
  EXPECT_THROW(rt::host_alloc<rt::throwing>(rows, 2, SIZE_MAX / 4), std::bad_alloc);
}

TEST_F(Allocation, PinsOnlyBlocksThatAllowItAndWhenThatPays) {
  char *small = rt::host_block<char>(40 * KiB);
  char *large = rt::host_block<char>(9 * MiB);
  char *forbidden = rt::host_block<char, rt::never_pin>(9 * MiB);
  std::fill_n(large, 9 * MiB, 1);
  std::fill_n(forbidden, 9 * MiB, 1);
  EXPECT_EQ(memory_type(rt::pinned(small)), cudaMemoryTypeUnregistered);
  for (int copies = 0; copies < 20; ++copies)
    rt::pinned(small);
  EXPECT_EQ(memory_type(small), cudaMemoryTypeHost);
  EXPECT_EQ(memory_type(rt::pinned(large + 5)), cudaMemoryTypeHost);
  EXPECT_EQ(memory_type(rt::pinned(forbidden)), cudaMemoryTypeUnregistered);
  rt::host_free_row(large);
  char *reused = rt::host_block<char, rt::never_pin>(9 * MiB);
  EXPECT_EQ(memory_type(reused), cudaMemoryTypeUnregistered);
  for (const char *block : {small, forbidden, reused})
    rt::host_free_row(block);
}

} // namespace

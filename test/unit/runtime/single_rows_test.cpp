// Pooled rows, batches and the interface for C.
#include "fixture.h"

#ifdef FLATTEN_STANDIN
#include <standin/Control.h>
#endif

#include <algorithm>
#include <numeric>
#include <random>

namespace {

using Pool = Runtime;
using Batch = Runtime;
using InC = Runtime;

/// Pooled rows of the matrix's lengths.
struct Rows {
  explicit Rows(const Matrix &matrix) : on_device(matrix.size()) {
    for (std::size_t i = 0; i < matrix.size(); ++i)
      EXPECT_CUDA(rt::device_alloc_row(&on_device[i], matrix[i].size() * sizeof(int)));
  }
  ~Rows() { EXPECT_CUDA(rt::device_free(on_device.data(), on_device.size())); }
  Rows(const Rows &) = delete;
  Rows &operator=(const Rows &) = delete;

  std::vector<int *> on_device;
};

Matrix jagged(std::size_t rows, std::size_t longest) {
  Matrix matrix(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    matrix[i].resize(1 + i * 37 % longest);
    std::iota(matrix[i].begin(), matrix[i].end(), static_cast<int>(1000 * i));
  }
  return matrix;
}

TEST_F(Pool, AlignsRowsAndReleasesABlockWithItsLast) {
  char *first = nullptr;
  char *second = nullptr;
  ASSERT_CUDA(rt::device_alloc_row(&first, 3));
  ASSERT_CUDA(rt::device_alloc_row(&second, 700));
  EXPECT_TRUE(is_aligned(first, 256));
  EXPECT_EQ(second, first + 256);
  EXPECT_CUDA(rt::device_free_row(first));
  EXPECT_TRUE(is_live(second));
  EXPECT_CUDA(rt::device_free_row(second));
  EXPECT_FALSE(is_live(second));
}

TEST_F(Pool, LeavesEmptyAndLargeRowsToCuda) {
  char *row = nullptr;
  ASSERT_CUDA(rt::device_alloc_row(&row, 0));
  EXPECT_EQ(row, nullptr);
  ASSERT_CUDA(rt::managed_alloc_row(&row, 1 * MiB));
  EXPECT_FALSE(is_live(row));
  EXPECT_EQ(memory_type(row), cudaMemoryTypeManaged);
  EXPECT_CUDA(rt::device_free_row(row));
}

TEST_F(Pool, StopsOpeningBlocksThatFewRowsKeepAlive) {
  std::vector<char *> kept;
  for (int turn = 0; turn < 40 * 8; ++turn) {
    char *row = nullptr;
    ASSERT_CUDA(rt::device_alloc_row(&row, 256 * KiB));
    if (turn % 8 == 0)
      kept.push_back(row);
    else
      ASSERT_CUDA(rt::device_free_row(row));
  }
  EXPECT_EQ(std::count_if(kept.begin(), kept.end(), is_live), 8);
  EXPECT_CUDA(rt::device_free(kept.data(), kept.size()));
}

TEST_F(Pool, StartsAgainAfterAReset) {
  int *row = nullptr;
  ASSERT_CUDA(rt::device_alloc_row(&row, sizeof(int)));
  ASSERT_CUDA(cudaDeviceReset());
  ASSERT_CUDA(rt::device_alloc_row(&row, sizeof(int)));
  EXPECT_CUDA(cudaMemset(row, 0, sizeof(int)));
  EXPECT_CUDA(rt::device_free_row(row));
}

TEST_F(Batch, MovesNeighboursInFewCopies) {
  const Matrix sent = jagged(500, 200);
  const Rows rows(sent);
  Matrix back = sent;
#ifdef FLATTEN_STANDIN
  const std::size_t before = standin::counts().copies;
#endif
  rt::begin_batch();
  for (std::size_t i = 0; i < sent.size(); ++i)
    EXPECT_CUDA(rt::batch_copy(rows.on_device[i], sent[i].data(), sent[i].size() * 4, up));
  for (std::size_t i = sent.size(); i-- > 0;) {
    std::fill(back[i].begin(), back[i].end(), 0);
    EXPECT_CUDA(rt::batch_copy(back[i].data(), rows.on_device[i], back[i].size() * 4, down));
  }
  EXPECT_CUDA(rt::end_batch());
  EXPECT_EQ(back, sent);
#ifdef FLATTEN_STANDIN
  EXPECT_EQ(standin::counts().copies - before, 4U);
#endif
}

TEST_F(Batch, EqualsTheCopiesOneByOne) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (const std::size_t longest : {5, 70, 30'000}) {
    Matrix model = jagged(longest > 1000 ? 900 : 60, longest);
    const Rows rows(model);
    for (std::size_t i = 0; i < model.size(); ++i)
      ASSERT_CUDA(cudaMemcpy(rows.on_device[i], model[i].data(), model[i].size() * 4, up));
    for (int round = 0; round < 10; ++round) {
      rt::begin_batch();
      for (int turn = 0; turn < 8 * round; ++turn) {
        const std::size_t i = random() % model.size();
        const std::size_t first = random() % 2 == 0 ? 0 : random() % model[i].size();
        const std::vector<int> part(1 + random() % (model[i].size() - first), turn);
        std::copy(part.begin(), part.end(), &model[i][first]);
        EXPECT_CUDA(rt::batch_copy(rows.on_device[i] + first, part.data(), part.size() * 4, up));
      }
      ASSERT_CUDA(rt::end_batch());
    }
    Matrix back = jagged(model.size(), longest);
    rt::begin_batch();
    for (std::size_t i = 0; i < model.size(); ++i)
      EXPECT_CUDA(rt::batch_copy(back[i].data(), rows.on_device[i], back[i].size() * 4, down));
    EXPECT_CUDA(rt::end_batch());
    EXPECT_EQ(back, model);
  }
}

TEST_F(Batch, NeverSpansTwoAllocations) {
  const std::vector<int> ones(128, 1);
  std::vector<int *> rows(8);
  for (int *&row : rows)
    ASSERT_CUDA(cudaMalloc(reinterpret_cast<void **>(&row), ones.size() * sizeof(int)));
  rt::begin_batch();
  for (int *row : rows)
    EXPECT_CUDA(rt::batch_copy(row, ones.data(), ones.size() * sizeof(int), up));
  EXPECT_CUDA(rt::end_batch());
  EXPECT_EQ(read(rows.back(), ones.size()), ones);
  EXPECT_CUDA(rt::device_free(rows.data(), rows.size()));
}

TEST_F(Batch, ReleasesRowsAfterItHasCopiedThem) {
  int *rows[4];
  int back[4] = {};
  for (int i = 0; i < 4; ++i) {
    ASSERT_CUDA(rt::device_alloc_row(&rows[i], sizeof(int)));
    ASSERT_CUDA(rt::batch_copy(rows[i], &i, sizeof(int), up));
  }
  rt::begin_batch();
  for (int i = 0; i < 4; ++i) {
    EXPECT_CUDA(rt::batch_copy(&back[i], rows[i], sizeof(int), down));
    EXPECT_CUDA(rt::batch_free(rows[i]));
  }
  EXPECT_CUDA(rt::end_batch());
  EXPECT_EQ(back[3], 3);
  EXPECT_FALSE(is_live(rows[3]));
}

TEST_F(InC, HostRowsAreZeroedAlignedAndReleased) {
  double *rows[3];
  ASSERT_NE(flatten_host_alloc(rows, 3, 2 * sizeof(double) + 1, sizeof(double), FLATTEN_ZEROED),
            nullptr);
  EXPECT_EQ(rows[1], rows[0] + 3);
  EXPECT_EQ(rows[2][2], 0);
  flatten_host_free(rows, 3);
  EXPECT_FALSE(is_live(rows[0]));
}

TEST_F(InC, ManagedMemoryOfAnySizeIsReleasedAsHostMemory) {
  char *word = flatten_managed_strdup("oboe");
  auto *large = static_cast<char *>(flatten_managed_calloc(3, MiB));
  EXPECT_STREQ(word, "oboe");
  EXPECT_EQ(large[3 * MiB - 1], 0);
  EXPECT_EQ(memory_type(word), cudaMemoryTypeManaged);
  EXPECT_EQ(memory_type(large), cudaMemoryTypeManaged);
  flatten_host_free_row(word);
  flatten_host_free_row(large);
  EXPECT_FALSE(is_live(word) || is_live(large));
}

} // namespace

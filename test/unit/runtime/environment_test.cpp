// The runtime among the other things that a program does with CUDA and with its process.
#include "fixture.h"

#include <cstdlib>
#include <thread>

namespace {

using Environment = Runtime;

/// Uses everything that the library keeps: blocks, a registration, staging and a kernel.
cudaError_t round_trip(int first_value) {
  constexpr std::size_t rows = 100;
  constexpr std::size_t columns = 90;
  const Matrix sent = numbered(rows, columns, first_value);
  Matrix received = numbered(rows, columns, -1);
  char *large = rt::host_block<char>(5 * MiB);
  rt::host_free_row(rt::block_of(&large, 1, 5 * MiB));

  rt::Transposed<int, 2, 0> device;
  cudaError_t error = rt::device_alloc(&device, rows, columns);
  if (error == cudaSuccess)
    error = rt::copy(device, sent, rows, columns * sizeof(int), up);
  if (error == cudaSuccess)
    error = rt::copy(received, device, rows, columns * sizeof(int), down);
  if (error == cudaSuccess)
    error = rt::device_free(device, rows);
  return error == cudaSuccess && received != sent ? cudaErrorUnknown : error;
}

/// Runs as a static constructor and destructor, but only in the child of the test that asks.
struct OutsideMain {
  static constexpr const char *request = "FLATTEN_TEST_OUTSIDE_MAIN";

  OutsideMain() {
    if (std::getenv(request) != nullptr)
      std::fprintf(stderr, "before: %d;", round_trip(0));
  }
  ~OutsideMain() {
    if (std::getenv(request) == nullptr)
      return;
    // By now CUDA may have been unloaded, and then fails as it would for the original.
    const cudaError_t error = round_trip(1);
    std::fprintf(stderr, " after: %d", error == cudaErrorCudartUnloading ? cudaSuccess : error);
  }
} outside_main;

TEST(EnvironmentDeathTest, WorksInStaticConstructorsAndDestructors) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv(OutsideMain::request, "1", 1);
  EXPECT_EXIT(std::exit(0), testing::ExitedWithCode(0), "before: 0; after: 0");
  unsetenv(OutsideMain::request);
}

TEST(EnvironmentDeathTest, ExitsWhilePrefaulting) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  std::vector<char *> rows(64 * KiB);
  EXPECT_EXIT(std::exit(rt::host_alloc(rows.data(), rows.size(), 4 * KiB) == nullptr),
              testing::ExitedWithCode(0), "");
}

TEST_F(Environment, ServesManyThreads) {
  std::vector<std::jthread> threads(6);
  for (int first_value = 0; std::jthread &thread : threads)
    thread = std::jthread([value = first_value += 1000] {
      for (int round = 0; round < 3; ++round)
        EXPECT_CUDA(round_trip(value + round));
    });
}

TEST_F(Environment, SurvivesADeviceReset) {
  ASSERT_CUDA(round_trip(0));
  char *kept = rt::host_block<char>(7 * MiB);
  rt::block_of(&kept, 1, 7 * MiB);
  rt::Pitched<int, 2> lost;
  ASSERT_CUDA(rt::device_alloc(&lost, 4, 4));
  ASSERT_CUDA(cudaDeviceReset());

  EXPECT_EQ(rt::device_free(lost), cudaErrorInvalidValue);
  cudaGetLastError();
  EXPECT_CUDA(round_trip(1));
  EXPECT_EQ(memory_type(rt::pinned(kept)), cudaMemoryTypeHost);
  rt::host_free_row(kept);
}

TEST_F(Environment, KeepsThePendingError) {
  ASSERT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  EXPECT_CUDA(round_trip(0));
  rt::Pitched<int, 2> managed;
  EXPECT_CUDA(rt::managed_alloc(&managed, 1024, 1024));
  rt::to_device(managed);
  EXPECT_CUDA(rt::device_free(managed));
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

TEST_F(Environment, CopiesAfterEarlierWorkInABlockingStream) {
  cudaStream_t stream = nullptr;
  ASSERT_CUDA(cudaStreamCreate(&stream));
  Matrix host = numbered(4, 3);
  rt::Pitched<int, 2> device;
  ASSERT_CUDA(rt::device_alloc(&device, 4, 3));
  const auto renumber_slowly = [](void *matrix) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    static_cast<Matrix *>(matrix)->back().back() = -7;
  };
  ASSERT_CUDA(cudaLaunchHostFunc(stream, renumber_slowly, &host));
  ASSERT_CUDA(rt::copy(device, host, 4, 3 * sizeof(int), up));
  EXPECT_EQ(read(device[3], 3).back(), -7);
  EXPECT_CUDA(rt::device_free(device));
  EXPECT_CUDA(cudaStreamDestroy(stream));
}

TEST_F(Environment, QueuedCopiesAreCapturedAndNothingElseIs) {
  int *host[4];
  rt::Pitched<int, 2> device;
  rt::Pitched<int, 2> twin;
  rt::Pitched<int, 2> managed;
  ASSERT_CUDA(rt::pinned_alloc(host, 4, 3));
  ASSERT_CUDA(rt::device_alloc<rt::aligned>(&device, 4, 3));
  ASSERT_CUDA(rt::device_alloc(&twin, 4, 3));
  ASSERT_CUDA(rt::managed_alloc(&managed, 1024, 1024));
  std::swap(host[0], host[2]);
  char *large = rt::host_block<char>(11 * MiB);
  cudaStream_t stream = nullptr;
  ASSERT_CUDA(cudaStreamCreate(&stream));

  ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_CUDA(rt::copy_async(device, host, 4, 3 * sizeof(int), up, stream));
  rt::to_device(managed);
  rt::host_free_row(rt::block_of(&large, 1, 11 * MiB));
  EXPECT_CUDA(rt::copy_async(twin, device, 4, 3 * sizeof(int), cudaMemcpyDefault, stream));
  cudaGraph_t graph = nullptr;
  ASSERT_CUDA(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t runnable = nullptr;
  ASSERT_CUDA(cudaGraphInstantiate(&runnable, graph));
  for (const int first_value : {10, 50}) {
    ASSERT_CUDA(rt::copy(host, numbered(4, 3, first_value), 4, 3 * sizeof(int), cudaMemcpyDefault));
    ASSERT_CUDA(cudaGraphLaunch(runnable, stream));
    EXPECT_EQ(downloaded(twin, 4, 3), numbered(4, 3, first_value));
  }
  EXPECT_CUDA(cudaGraphExecDestroy(runnable));
  EXPECT_CUDA(cudaGraphDestroy(graph));
  EXPECT_CUDA(cudaStreamDestroy(stream));
  EXPECT_CUDA(rt::device_free(host, 4));
  for (const auto &array : {device, twin, managed})
    EXPECT_CUDA(rt::device_free(array));
}

TEST_F(Environment, HintsLeaveTheDataAlone) {
  rt::Pitched<int, 2> managed;
  ASSERT_CUDA(rt::managed_alloc(&managed, 3000, 2000));
  managed[2999][1999] = 5;
  rt::to_device(managed, rt::Pitched<int, 2>(nullptr));
  ASSERT_CUDA(rt::fill(managed, 0, 1, sizeof(int)));
  rt::to_host(managed + 7);
  EXPECT_EQ(managed[0][0] + managed[2999][1999], 5);
  EXPECT_CUDA(rt::device_free(managed));
}

} // namespace

#ifdef FLATTEN_STANDIN
#include <standin/Control.h>

namespace {

TEST_F(Environment, GetsOverTheFailureOfAnyOneAllocation) {
  ASSERT_CUDA(cudaDeviceReset());
  const std::size_t before = standin::counts().allocations;
  ASSERT_CUDA(round_trip(0));
  const standin::Counts healthy = standin::counts();
  ASSERT_GE(healthy.allocations - before, 3) << "a block, a registration and the scratch";

  for (std::size_t failing = 1; failing <= healthy.allocations - before; ++failing) {
    ASSERT_CUDA(cudaDeviceReset());
    standin::failAllocation(failing);
    EXPECT_CUDA(round_trip(0));
    EXPECT_CUDA(cudaGetLastError());
    EXPECT_LE(standin::counts().live, healthy.live);
  }
  standin::failAllocation(0);
}

TEST_F(Environment, GivesBackWhatItHoldsBeforeAnAllocationFails) {
  ASSERT_CUDA(cudaDeviceReset());
  ASSERT_CUDA(round_trip(0));
  rt::Pitched<char, 2> array;
  EXPECT_EQ(rt::device_alloc(&array, 1 << 25, 1 << 25), cudaErrorMemoryAllocation);
  cudaGetLastError();
  EXPECT_EQ(standin::counts().live, 0);
  EXPECT_EQ(standin::counts().livePinned, 0);
}

TEST_F(Environment, CapsTheDeviceMemoryThatItCaches) {
  ASSERT_CUDA(cudaDeviceReset());
  std::vector<rt::Pitched<char, 2>> arrays(5);
  for (auto &array : arrays)
    ASSERT_CUDA(rt::device_alloc(&array, 30, MiB));
  for (const auto &array : arrays)
    EXPECT_CUDA(rt::device_free(array));
  EXPECT_EQ(standin::counts().live, 2);
}

TEST_F(Environment, SmallCopiesTakeOneCallAndNoSetUp) {
  rt::Transposed<int, 2, 0> device;
  ASSERT_CUDA(rt::device_alloc(&device, 37, 53));
  const standin::Counts before = standin::counts();
  ASSERT_CUDA(rt::copy(device, numbered(37, 53), 37, 53 * sizeof(int), up));
  const standin::Counts after = standin::counts();
  EXPECT_EQ(after.copies - before.copies, 1);
  EXPECT_EQ(after.allocations, before.allocations);
  EXPECT_EQ(after.launches, before.launches);
  EXPECT_CUDA(rt::device_free(device));
}

} // namespace
#endif

// What the runtime's tests share.
#pragma once

#include <flatten/flatten.h>

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

#define ASSERT_CUDA(call) ASSERT_EQ(call, cudaSuccess)
#define EXPECT_CUDA(call) EXPECT_EQ(call, cudaSuccess)

namespace rt = flatten_rt;

constexpr std::size_t KiB = 1024;
constexpr std::size_t MiB = 1024 * KiB;
constexpr cudaMemcpyKind up = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind down = cudaMemcpyDeviceToHost;

/// Fails a test that leaves a CUDA error behind.
class Runtime : public testing::Test {
protected:
  void SetUp() override { cudaGetLastError(); }
  void TearDown() override { EXPECT_CUDA(cudaGetLastError()); }
};

/// Keeps a stream busy while it lives. Whoever waits for the stream meanwhile is let go after a
/// while.
class Gate {
public:
  explicit Gate(cudaStream_t stream) : stream(stream) {
    EXPECT_CUDA(cudaLaunchHostFunc(stream, &Gate::hold, this));
  }
  Gate(const Gate &) = delete;
  Gate &operator=(const Gate &) = delete;
  ~Gate() {
    open = true;
    EXPECT_CUDA(cudaStreamSynchronize(stream));
  }

  bool was_awaited() const { return passed; }

private:
  static void hold(void *self) {
    Gate &gate = *static_cast<Gate *>(self);
    for (int naps = 0; naps < 20'000 && !gate.open; ++naps)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    gate.passed = true;
  }

  cudaStream_t stream;
  std::atomic<bool> open = false;
  std::atomic<bool> passed = false;
};

inline cudaMemoryType memory_type(const void *address) {
  cudaPointerAttributes attributes{};
  EXPECT_CUDA(cudaPointerGetAttributes(&attributes, address));
  return attributes.type;
}

inline bool is_aligned(const void *address, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

/// Reads memory of any kind without the runtime's help.
template <class T> std::vector<T> read(const T *address, std::size_t count) {
  std::vector<T> values(count);
  EXPECT_CUDA(cudaMemcpy(values.data(), address, count * sizeof(T), cudaMemcpyDefault));
  return values;
}

using Matrix = std::vector<std::vector<int>>;

/// Element (i, j) is `first + i * columns + j`.
inline Matrix numbered(std::size_t rows, std::size_t columns, int first = 0) {
  Matrix matrix(rows, std::vector<int>(columns));
  for (std::vector<int> &row : matrix)
    for (int &element : row)
      element = first++;
  return matrix;
}

template <class End> Matrix downloaded(const End &end, std::size_t rows, std::size_t columns) {
  Matrix matrix(rows, std::vector<int>(columns, -1));
  EXPECT_CUDA(rt::copy(matrix, end, rows, columns * sizeof(int), cudaMemcpyDefault));
  return matrix;
}

/// Whether a block holds `address`. Jagged tables have no pitch, so they do not count.
inline bool is_live(const void *address) { return rt::host_pitch(address) != 0; }

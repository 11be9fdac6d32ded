// The library when the host has no memory left for its own small needs, on any of its threads.
#include "fixture.h"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

/// How many allocations are still to succeed. Negative means all.
std::atomic<int> allowance = -1;

void *allocate(std::size_t size) {
  int left = allowance;
  while (left > 0 && !allowance.compare_exchange_weak(left, left - 1)) {
  }
  return left == 0 ? nullptr : std::malloc(size);
}

/// Starts the worker threads in the middle of the shortage.
[[noreturn]] void allocate_with(int allocations) {
  char *rows[2000];
  allowance = allocations;
  const bool granted = rt::host_alloc<rt::zeroed>(rows, 2000, 4000) != nullptr;
  char *large = rt::host_block<char>(8 * MiB);
  rt::host_free_row(large);
  std::_Exit(granted == (rows[1999] != nullptr) && (allocations > 0 || !granted) ? 0 : 1);
}

TEST(ExhaustionDeathTest, EndsAsAFailedAllocationOrCostsSpeed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (int allocations = 0; allocations < 32; ++allocations)
    EXPECT_EXIT(allocate_with(allocations), testing::ExitedWithCode(0), "") << allocations;
}

} // namespace

// Inlined, these look to GCC like a mismatch of `new` with `malloc` and `free`.
[[gnu::noinline]] void *operator new(std::size_t size, const std::nothrow_t &) noexcept {
  return allocate(size);
}
[[gnu::noinline]] void *operator new(std::size_t size) {
  if (void *memory = allocate(size))
    return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void *memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void *memory, std::size_t) noexcept { std::free(memory); }

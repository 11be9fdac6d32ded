// Takes a range's page faults on other threads, ahead of the program's own loop over it.
#pragma once

#include "support/sizes.h"

#include <memory>
#include <mutex>
#include <span>

namespace flatten_rt::detail {

constexpr std::size_t huge_page = 2 * MiB;

/// Whether nearly all of these whole pages are in the host's memory.
bool is_resident(std::span<char> pages);

/// Faults in the whole range, in huge pages, and waits for that.
void populate(std::span<char> pages);

/// Who backs a range: the kernel, a page at a time, or CUDA's driver, in runs of its own choice.
enum class Backing : unsigned char { kernel, driver };

/// Each range starts on a huge page. The program may read and write it meanwhile.
class Prefaulter {
public:
  struct Job;

  Prefaulter() = default;
  Prefaulter(const Prefaulter &) = delete;
  Prefaulter &operator=(const Prefaulter &) = delete;
  ~Prefaulter() { stop(); }

  /// For a range that the program is sure to touch.
  void take_all(std::span<char> pages);

  /// Stays a bounded distance ahead of the program for as long as it sweeps the range from the
  /// start. A program that touches less, or in another order, takes its own faults.
  void follow(std::span<char> pages, Backing backing);

  /// Returns once no thread is touching the range.
  void stop();

private:
  std::shared_ptr<Job> restart(std::span<char> pages, Backing backing);

  std::mutex mutex;
  std::shared_ptr<Job> job;
};

} // namespace flatten_rt::detail

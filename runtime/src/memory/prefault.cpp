// A range is cut into chunks of one huge page. A few, ever further apart, are probes: they keep
// small pages, some of which only the program touches. When it has touched those of one probe, the
// chunks up to a little past the next become huge pages and are faulted in.
#include "memory/prefault.h"

#include "support/errors.h"
#include "support/immortal.h"
#include "support/limits.h"
#include "support/workers.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <shared_mutex>
#include <utility>

namespace flatten_rt::detail {
namespace {

using namespace std::chrono_literals;

/// The kernel and the CUDA driver both serialise part of each fault, so more threads gain nothing.
constexpr std::size_t threads = 4;
constexpr std::size_t smallest_prefaulted = 2 * huge_page;
/// The pages of a probe that are left to the program. Their spacing is odd, so that rows whose size
/// is a power of two do not all start on one.
constexpr std::size_t witnesses = 16;
constexpr std::size_t witness_spacing = 17 * 4 * KiB;

/// Writes to a word without changing it, by having the kernel do an atomic `|= 0`. A store of our
/// own would crash if cudaDeviceReset had just unmapped the page, where this only fails. And unlike
/// MADV_POPULATE_WRITE it marks the page dirty, which otherwise costs the program's first store.
bool touch(char *word) {
  int unwatched = 0;
  return syscall(SYS_futex, &unwatched, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
                 FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 1)) >= 0;
}

bool is_page_resident(char *page) { return is_resident({page, page_size()}); }

/// Some sandboxes call every page resident.
bool residency_is_visible() {
  static const bool visible = [] {
    void *page = mmap(nullptr, page_size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const bool absent = page != MAP_FAILED && !is_page_resident(static_cast<char *>(page));
    munmap(page, page_size());
    return absent;
  }();
  return visible;
}

std::size_t witness_offset(std::size_t number) {
  return number * witness_spacing / page_size() * page_size();
}

bool is_witness(std::size_t offset) {
  const std::size_t number = divide_up(offset, witness_spacing);
  return number < witnesses && witness_offset(number) == offset;
}

/// Chunks 0, 4, 20, 44, 68 and so on; from 384 MiB on, each is an eighth further than the last.
std::size_t probe_after(std::size_t probe) {
  return probe + std::clamp<std::size_t>(4 * probe, 4, std::max<std::size_t>(24, probe / 8));
}

std::span<char> chunk_of(std::span<char> pages, std::size_t chunk) {
  pages = pages.subspan(chunk * huge_page);
  return pages.first(std::min(huge_page, pages.size()));
}

} // namespace

struct Prefaulter::Job : std::enable_shared_from_this<Job> {
  Job(std::span<char> pages, Backing backing) : pages(pages), backing(backing) {}

  std::size_t chunks() const { return divide_up(pages.size(), huge_page); }

  bool is_followed() const {
    return !stopped && opened < chunks() && (probe + 1) * huge_page <= pages.size();
  }

  /// Opens the next window if the program has swept the probe. Returns whether it had.
  bool advance() {
    const std::shared_lock lock(touching);
    for (std::size_t number = witnesses; number-- > 0;)
      if (stopped || !is_page_resident(&chunk_of(pages, probe)[witness_offset(number)]))
        return false;
    // Going past the next probe keeps the workers ahead while the program crosses it.
    const std::size_t lead = probe == 0 ? 2 : 4;
    probe = probe_after(probe);
    const std::size_t end = std::min(probe + 1 + lead, chunks());
    // A probe in the last window would decide nothing.
    const std::size_t spared = end < chunks() ? probe : end;
    if (backing == Backing::kernel) {
      make_huge(opened, spared);
      make_huge(spared + 1, end);
    }
    post(std::exchange(opened, end), end, spared);
    return true;
  }

  void make_huge(std::size_t first, std::size_t end) const {
    if (first < end)
      madvise(&pages[first * huge_page],
              std::min(end * huge_page, pages.size()) - first * huge_page, MADV_HUGEPAGE);
  }

  void post(std::size_t first, std::size_t end, std::size_t spared) {
    in_background(threads, [self = shared_from_this(), end, spared,
                            cursor = std::make_shared<std::atomic<std::size_t>>(first)] {
      const std::size_t chunk = (*cursor)++;
      return chunk < end && self->fault_in(chunk, chunk == spared);
    });
  }

  bool fault_in(std::size_t chunk, bool is_probe) {
    // The driver would bring in the witnesses with their neighbours.
    if (is_probe && backing == Backing::driver)
      return true;
    const std::shared_lock lock(touching);
    const std::span<char> range = chunk_of(pages, chunk);
    for (std::size_t offset = 0; offset < range.size(); offset += page_size())
      if (stopped || (!(is_probe && is_witness(offset)) && !touch(&range[offset])))
        return false;
    return true;
  }

  void stop() {
    stopped = true;
    // A forked child has none of the threads that may have held the lock.
    if (getpid() == process)
      const std::lock_guard wait(touching);
  }

  const std::span<char> pages;
  const Backing backing;
  std::size_t probe = 0;  ///< The chunk that is watched.
  std::size_t opened = 1; ///< The first chunk that no worker has been given.
  std::atomic<bool> stopped = false;
  std::shared_mutex touching;
  pid_t process = getpid();
};

namespace {

/// One thread that looks at every probe, and ever more rarely while the program touches none.
class Watcher {
public:
  void add(std::shared_ptr<Prefaulter::Job> job) {
    const std::lock_guard lock(mutex);
    arrivals.push_back(std::move(job));
    if (!running)
      running = start_thread([this] { watch(); });
    if (!running)
      arrivals.clear();
    arrived.notify_one();
  }

private:
  using Clock = std::chrono::steady_clock;
  using Jobs = std::list<std::shared_ptr<Prefaulter::Job>>;

  void watch() {
    Clock::time_point latest_news;
    for (Jobs jobs;;) {
      const Clock::time_point start = Clock::now();
      for (const auto &job : jobs)
        if (without_exceptions([&] { return job->advance() ? cudaSuccess : cudaErrorNotReady; }) ==
            cudaSuccess)
          latest_news = start;
      jobs.remove_if([](const auto &job) { return !job->is_followed(); });

      const Clock::duration looking = Clock::now() - start;
      const Clock::duration pause =
          std::clamp<Clock::duration>((start - latest_news) / 32 + 4 * looking, 20us, 100ms);
      std::unique_lock lock(mutex);
      const auto has_arrivals = [this] { return !arrivals.empty(); };
      if (jobs.empty())
        arrived.wait(lock, has_arrivals);
      if (arrived.wait_for(lock, pause, has_arrivals))
        latest_news = Clock::now();
      jobs.splice(jobs.end(), arrivals);
    }
  }

  std::mutex mutex;
  std::condition_variable arrived;
  Jobs arrivals;
  bool running = false;
};

} // namespace

bool is_resident(std::span<char> pages) {
  std::array<unsigned char, 4 * KiB> flags;
  const std::size_t total = divide_up(pages.size(), page_size());
  std::size_t absent = 0;
  for (std::size_t first = 0; first < total; first += flags.size()) {
    const std::size_t count = std::min(flags.size(), total - first);
    if (mincore(&pages[first * page_size()], count * page_size(), flags.data()) != 0)
      return false;
    absent +=
        std::count_if(flags.begin(), flags.begin() + count, [](int flag) { return flag % 2 == 0; });
    if (absent > total / 8)
      return false;
  }
  return true;
}

void populate(std::span<char> pages) {
  madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
  in_parallel(divide_up(pages.size(), huge_page), [&](std::size_t chunk) {
    // One touch is enough where the kernel had a huge page to give.
    const std::span<char> range = chunk_of(pages, chunk);
    if (touch(range.data()) && !is_resident(range))
      for (std::size_t offset = 0; offset < range.size(); offset += page_size())
        touch(&range[offset]);
  });
}

std::shared_ptr<Prefaulter::Job> Prefaulter::restart(std::span<char> pages, Backing backing) {
  if (pages.size() < smallest_prefaulted || parallelism() == 1)
    return nullptr;
  const std::lock_guard lock(mutex);
  if (job)
    job->stop();
  return job = std::make_shared<Job>(pages, backing);
}

void Prefaulter::take_all(std::span<char> pages) {
  if (const std::shared_ptr<Job> started = restart(pages, Backing::kernel))
    started->post(0, started->chunks(), started->chunks());
}

void Prefaulter::follow(std::span<char> pages, Backing backing) {
  if (std::shared_ptr<Job> started = restart(pages, backing); started && residency_is_visible())
    renewed_after_fork<Watcher>().add(std::move(started));
}

void Prefaulter::stop() {
  const std::lock_guard lock(mutex);
  if (job)
    std::exchange(job, nullptr)->stop();
}

} // namespace flatten_rt::detail

#include "support/workers.h"

#include "support/immortal.h"
#include "support/limits.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <latch>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace flatten_rt::detail {
namespace {

enum class Urgency : unsigned char { awaited, background };

class Pool {
public:
  /// Returns whether it wants another turn.
  using Job = std::function<bool()>;

  /// Does nothing if there is no memory, which costs speed only.
  void post(const Job &job, std::size_t copies, Urgency urgency) {
    std::list<Job> fresh;
    try {
      fresh.assign(copies, job);
    } catch (const std::bad_alloc &) {
      return;
    }
    const std::lock_guard lock(mutex);
    jobs.splice(urgency == Urgency::awaited ? jobs.begin() : jobs.end(), fresh);
    for (std::size_t woken = 0; woken < copies; ++woken)
      posted.notify_one();
    grow();
    if (threads == 0)
      jobs.clear();
  }

private:
  /// Starts one thread at most; that one starts the next, so the program pays for only one.
  void grow() {
    if (jobs.size() > idle && threads + 1 < parallelism() && start_thread([this] { work(); }))
      ++threads;
  }

  /// Allocates nothing, since nobody could catch the exception.
  void work() {
    std::unique_lock lock(mutex);
    for (;;) {
      ++idle;
      posted.wait(lock, [this] { return !jobs.empty(); });
      --idle;
      std::list<Job> taken;
      taken.splice(taken.end(), jobs, jobs.begin());
      grow();
      lock.unlock();
      if (!taken.front()())
        taken.clear();
      lock.lock();
      jobs.splice(jobs.end(), taken);
    }
  }

  std::mutex mutex;
  std::condition_variable posted;
  std::list<Job> jobs;
  std::size_t threads = 0;
  std::size_t idle = 0;
};

/// Shared with the workers, which may come to it after the caller has finished it and returned.
struct Batch {
  Batch(std::size_t count, const std::function<void(std::size_t)> &task)
      : count(count), task(&task), unfinished(static_cast<std::ptrdiff_t>(count)) {}

  void take_part() {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        (*task)(index);
      } catch (...) {
        if (!failed.exchange(true))
          failure = std::current_exception();
      }
      unfinished.count_down();
    }
  }

  std::size_t count;
  const std::function<void(std::size_t)> *task;
  std::atomic<std::size_t> next = 0;
  std::latch unfinished;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
};

} // namespace

bool start_thread(const std::function<void()> &body) {
  // The program's signal handlers expect the program's threads.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  bool started = true;
  try {
    std::thread(body).detach();
  } catch (const std::exception &) {
    started = false;
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return started;
}

std::size_t parallelism() { return std::min(limits().processors, most_threads); }

void in_parallel(std::size_t count, const std::function<void(std::size_t)> &task) {
  if (count == 1)
    task(0);
  if (count <= 1)
    return;
  const auto batch = std::make_shared<Batch>(count, task);
  const auto help = [batch] {
    batch->take_part();
    return false;
  };
  renewed_after_fork<Pool>().post(help, std::min(count, parallelism()) - 1, Urgency::awaited);
  batch->take_part();
  batch->unfinished.wait();
  if (batch->failure)
    std::rethrow_exception(std::exchange(batch->failure, nullptr));
}

void in_background(std::size_t threads, const std::function<bool()> &step) {
  renewed_after_fork<Pool>().post(step, std::min(threads, parallelism() - 1), Urgency::background);
}

} // namespace flatten_rt::detail

// The launches and the wait that one thread has put off.
#pragma once

#include "steps/graphs.h"
#include "steps/mailbox.h"
#include "steps/residents.h"
#include "steps/scratch.h"

#include <flatten/detail/time_loop.h>

#include <chrono>
#include <optional>

namespace flatten_rt::detail {

/// Tells whether the host keeps working on managed memory on both sides of a loop that copies it.
/// The device would then only take the pages away.
class Neighbours {
public:
  void note_launch() { note(false); }
  void note_host_code() { note(true); }
  bool favour_device() {
    is_watching = follows_host;
    return !(follows_host && was_between_host_code);
  }

private:
  void note(bool is_host) {
    if (std::exchange(is_watching, false))
      was_between_host_code = is_host;
    follows_host = is_host;
  }

  bool follows_host = false;
  bool is_watching = false;
  bool was_between_host_code = false;
};

/// It lives as long as the thread's outermost TimeLoop.
class Backlog {
public:
  static Backlog *current();
  /// Null unless work may be put off right now.
  static Backlog *putting_off();

  void add(Launch launch);
  /// Notes a wait for all launches so far. False if it cannot be put off.
  bool add_wait();
  /// Notes a wait that no other stream is concerned with.
  void owe_wait() { awaited = launches.size(); }
  void catch_up(After after);

  /// The stream of the launches so far.
  cudaStream_t stream = cudaStreamLegacy;
  Neighbours neighbours;
  Scratch scratch;
  Mailbox mailbox;
  unsigned small_transfers = 0;

private:
  friend class flatten_rt::TimeLoop;
  friend class flatten_rt::InOrder;

  bool was_accepted(const Configuration &configuration) const;
  bool ends_run(const Launch &next) const;
  void submit(std::size_t count);
  void keep_pace();

  std::vector<Launch> launches;
  /// If a wait is owed: how many of the launches come before it.
  std::optional<std::size_t> awaited;
  /// The launches since the device last had to catch up, and before that.
  std::size_t stretch = 0;
  std::size_t last_stretch = 0;
  std::vector<Configuration> accepted;
  Graphs graphs;
  Residents residents;
  /// When the program would have been done launching.
  std::chrono::steady_clock::time_point due;
  unsigned options = 0;
  bool is_putting_off = false;
  /// Work from before the loop, or from under an InOrder, may be running on any stream.
  bool has_strangers = true;
  /// The program is handling a refused launch or capturing, or the device forbids touching managed
  /// memory while it is busy.
  bool is_given_up = false;
};

} // namespace flatten_rt::detail

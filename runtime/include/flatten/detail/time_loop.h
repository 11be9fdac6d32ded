// Scopes in which launches and waits are put off until something could tell.
#pragma once

namespace flatten_rt {
namespace detail {

/// True if the wait has been noted. Otherwise all that was put off has been launched.
bool put_off_wait();

template <class Status> Status succeed() { return Status(); }

} // namespace detail

/// The program looks at the status of its waits, so a late failure must end it.
constexpr unsigned checks_errors = 1U << 0;
/// Code under an InOrder may leave work on another stream than the default one.
constexpr unsigned other_streams = 1U << 1;

/// While it lives, this thread's `launch`, `later` and `on_device` may be put off. All else that
/// can tell must run under an InOrder. When it dies, the device has caught up.
class TimeLoop {
public:
  explicit TimeLoop(unsigned options);
  TimeLoop(const TimeLoop &) = delete;
  TimeLoop &operator=(const TimeLoop &) = delete;
  ~TimeLoop();

private:
  bool is_outermost;
  bool was_putting_off;
};

enum After : unsigned char { launches, waits };

/// Makes up for the launches, or the launches and waits, that were put off, and lets nothing be
/// put off while it lives.
class InOrder {
public:
  explicit InOrder(After after);
  InOrder(const InOrder &) = delete;
  InOrder &operator=(const InOrder &) = delete;
  ~InOrder() { end(); }
  void end();

private:
  bool was_putting_off = false;
};

/// `later(cudaDeviceSynchronize)()`
template <class Status> auto later(Status (*wait)()) -> Status (*)() {
  return detail::put_off_wait() ? detail::succeed<Status> : wait;
}

} // namespace flatten_rt

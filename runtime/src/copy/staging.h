// The buffers and streams that a large copy passes through, made on first use and then kept.
#pragma once

#include "memory/memory.h"

#include <array>
#include <mutex>

namespace flatten_rt::detail {

/// What one thread needs to prepare one piece while another is in flight.
class Lane {
public:
  static constexpr std::size_t slots = 2;
  static constexpr std::size_t small_buffer = 128 * KiB;
  static constexpr std::size_t large_buffer = 1 * MiB;

  /// Creates the streams. The lane's context is current.
  cudaError_t open();
  /// Maps and pins host buffers of one of those sizes.
  cudaError_t prepare_buffers(std::size_t size);
  void destroy_streams();

  cudaStream_t stream(std::size_t slot) const { return streams[slot]; }
  char *buffer(std::size_t slot, std::size_t size) const {
    return (size == small_buffer ? small_pages : large_pages)->data() + slot * size;
  }

private:
  std::array<cudaStream_t, slots> streams{};
  // Both stay, since undoing a registration waits for the device.
  std::unique_ptr<HostPages> small_pages;
  std::unique_ptr<HostPages> large_pages;
};

/// A lease on the current device's lanes and scratch memory. Copies to one device take turns, as
/// they would on the link.
class Staging {
public:
  static constexpr std::size_t scratch_size = 32 * MiB;

  Staging();

  /// Frees what no copy is using.
  static void release_idle();

  /// There are lanes and scratch only if this is a primary context.
  const Context &context() const { return current; }
  /// Whether `bytes` more, with what was packed before, pay for threads and large buffers.
  bool has_earned_lanes(std::size_t bytes);
  /// Below `parallelism()`.
  Lane &lane(std::size_t number);
  /// `scratch_size` bytes on the device, or null if it is full.
  char *scratch();

private:
  struct Resources;
  struct Devices;

  Context current = Context::current();
  Resources &resources;
  std::unique_lock<std::mutex> lease;
};

} // namespace flatten_rt::detail

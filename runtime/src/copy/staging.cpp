#include "copy/staging.h"

#include "support/errors.h"
#include "support/immortal.h"
#include "support/workers.h"

#include <map>
#include <vector>

namespace flatten_rt::detail {

cudaError_t Lane::open() {
  for (cudaStream_t &stream : streams)
    if (stream == nullptr)
      RETURN_IF_FAILED(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return cudaSuccess;
}

cudaError_t Lane::prepare_buffers(std::size_t size) {
  std::unique_ptr<HostPages> &pages = size == small_buffer ? small_pages : large_pages;
  if (pages)
    return cudaSuccess;
  pages = HostPages::map(slots * size, Demand::all);
  if (!pages)
    return cudaErrorMemoryAllocation;
  pages->pin();
  return cudaSuccess;
}

void Lane::destroy_streams() {
  for (cudaStream_t &stream : streams)
    if (stream != nullptr)
      cudaStreamDestroy(std::exchange(stream, nullptr));
}

struct Staging::Resources {
  std::mutex mutex;
  Context context;
  std::vector<Lane> lanes;
  std::unique_ptr<Memory> scratch;
  std::size_t packed = 0; ///< Bytes so far.

  void clear() {
    if (!lanes.empty() && !context.was_reset())
      quietly(context, [this] {
        for (Lane &lane : lanes)
          lane.destroy_streams();
        return cudaSuccess;
      });
    lanes.clear();
    scratch.reset();
  }
};

struct Staging::Devices {
  std::mutex mutex;
  std::map<int, Resources> resources;

  Resources &of(int device) {
    const std::lock_guard lock(mutex);
    return resources[device];
  }
};

Staging::Staging() : resources(immortal<Devices>().of(current.device)), lease(resources.mutex) {
  if (!current.is_primary)
    return;
  if (current != resources.context) {
    resources.clear();
    resources.context = current;
  }
  resources.lanes.resize(most_threads);
}

void Staging::release_idle() {
  Devices &devices = immortal<Devices>();
  const std::lock_guard lock(devices.mutex);
  for (auto &[device, idle] : devices.resources)
    if (const std::unique_lock lease(idle.mutex, std::try_to_lock); lease)
      idle.clear();
}

bool Staging::has_earned_lanes(std::size_t bytes) {
  // A lane takes about as long to set up as one thread takes to pack 4 MiB.
  constexpr std::size_t large_copy = 8 * MiB;
  constexpr std::size_t much_traffic = 32 * MiB;
  resources.packed = plus(resources.packed, bytes);
  return bytes >= large_copy || resources.packed >= much_traffic;
}

Lane &Staging::lane(std::size_t number) { return resources.lanes[number]; }

char *Staging::scratch() {
  if (!resources.scratch)
    resources.scratch = std::make_unique<Memory>(
        MemoryKind{.space = Space::device, .context = resources.context}, scratch_size);
  Memory &memory = *resources.scratch;
  if (memory.start == nullptr)
    quietly(current, [&] { return memory.allocate(Demand::all); });
  return memory.start;
}

} // namespace flatten_rt::detail

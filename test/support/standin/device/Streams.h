// The order that streams give to work, and the captures that record it instead.
#pragma once

#include "device/Queue.h"

#include <driver_types.h>

#include <memory>
#include <thread>

namespace standin {

/// In an order that satisfies every dependence.
using Graph = std::vector<Work>;

struct Capture {
  cudaStreamCaptureMode mode;
  std::thread::id thread = std::this_thread::get_id();
  Graph graph;
  bool invalidated = false;
};

struct Stream {
  bool blocking = true; ///< Whether it and the legacy stream wait for each other.
  Queue::Ticket last = 0;
  std::shared_ptr<Capture> capture;
};

/// What a null stream stands for in the running call.
cudaStream_t &defaultStream();
cudaStreamCaptureMode &threadCaptureMode();

class Streams {
public:
  explicit Streams(Queue &queue) : queue(queue) {}

  cudaStream_t create(bool blocking);
  bool destroy(cudaStream_t handle);
  void reset();
  /// Null if there is no such stream.
  Stream *find(cudaStream_t handle);
  bool isLegacy(const Stream &stream) const { return &stream == &legacy; }

  /// Queues `work` behind all that CUDA puts before it, and behind `awaited`.
  Queue::Ticket submit(Stream &stream, Work work, Queue::Ticket awaited = 0);
  /// What a wait for the stream has to finish.
  Queue::Ticket tail(Stream &stream);

  void endCapture(const std::shared_ptr<Capture> &capture);
  /// Invalidates the captures of the streams that `affects` picks. Returns whether there were any.
  bool invalidateCaptures(const std::function<bool(const Stream &)> &affects);
  bool capturesBlockingStream();

private:
  std::vector<Stream *> allButLegacy();

  Queue &queue;
  Stream legacy;
  std::map<std::thread::id, Stream> perThread;
  std::map<cudaStream_t, Stream> created;
};

/// Handles are never reused, so that one from before a reset stays invalid.
template <class Handle> Handle freshHandle() {
  static std::size_t last = 0x100;
  return reinterpret_cast<Handle>(++last);
}

} // namespace standin

#include "device/Streams.h"

#include <algorithm>

namespace standin {

cudaStream_t &defaultStream() {
  thread_local cudaStream_t stream = cudaStreamLegacy;
  return stream;
}

cudaStreamCaptureMode &threadCaptureMode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

cudaStream_t Streams::create(bool blocking) {
  return created.emplace(freshHandle<cudaStream_t>(), Stream{blocking}).first->first;
}

bool Streams::destroy(cudaStream_t handle) {
  const auto node = created.extract(handle);
  // The legacy stream still waits for what is left in it.
  if (node && node.mapped().blocking)
    legacy.last = queue.submit([] {}, {legacy.last, node.mapped().last});
  return !node.empty();
}

void Streams::reset() {
  perThread.clear();
  created.clear();
}

Stream *Streams::find(cudaStream_t handle) {
  if (!handle)
    handle = defaultStream();
  if (handle == cudaStreamLegacy)
    return &legacy;
  if (handle == cudaStreamPerThread)
    return &perThread[std::this_thread::get_id()];
  const auto found = created.find(handle);
  return found == created.end() ? nullptr : &found->second;
}

Queue::Ticket Streams::submit(Stream &stream, Work work, Queue::Ticket awaited) {
  if (stream.capture) {
    stream.capture->graph.push_back(std::move(work));
    return 0;
  }
  std::vector after{stream.last, awaited};
  if (stream.blocking)
    after.push_back(legacy.last);
  if (isLegacy(stream))
    for (const Stream *other : allButLegacy())
      if (other->blocking)
        after.push_back(other->last);
  return stream.last = queue.submit(std::move(work), std::move(after));
}

Queue::Ticket Streams::tail(Stream &stream) {
  const auto isBusy = [&](const Stream *other) {
    return other->blocking && !queue.isDone(other->last);
  };
  if (isLegacy(stream) && std::ranges::any_of(allButLegacy(), isBusy))
    return submit(stream, [] {});
  return stream.last;
}

void Streams::endCapture(const std::shared_ptr<Capture> &capture) {
  for (Stream *stream : allButLegacy())
    if (stream->capture == capture)
      stream->capture = nullptr;
}

bool Streams::invalidateCaptures(const std::function<bool(const Stream &)> &affects) {
  bool any = false;
  for (const Stream *stream : allButLegacy())
    if (stream->capture && affects(*stream))
      any = stream->capture->invalidated = true;
  return any;
}

bool Streams::capturesBlockingStream() {
  return std::ranges::any_of(allButLegacy(),
                             [](const Stream *other) { return other->blocking && other->capture; });
}

std::vector<Stream *> Streams::allButLegacy() {
  std::vector<Stream *> all;
  all.reserve(perThread.size() + created.size());
  for (auto &[thread, stream] : perThread)
    all.push_back(&stream);
  for (auto &[handle, stream] : created)
    all.push_back(&stream);
  return all;
}

} // namespace standin

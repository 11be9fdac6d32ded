// Capturing streams into graphs, and replaying those.
#include "device/Device.h"

#include <cuda_runtime_api.h>

using namespace standin;

namespace {

template <class Handle> Graph *graphOf(Handle handle) { return reinterpret_cast<Graph *>(handle); }

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  const LockedDevice device;
  Stream *stream = nullptr;
  if (const cudaError_t error = useStream(handle, stream))
    return error;
  if (device->streams.isLegacy(*stream))
    return refuse(cudaErrorStreamCaptureUnsupported, "the legacy stream cannot be captured");
  if (stream->capture)
    return refuse(cudaErrorIllegalState, "the stream is being captured already");
  stream->capture = std::make_shared<Capture>(Capture{mode});
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus *status) {
  const LockedDevice device;
  const Stream *stream = device->streams.find(handle);
  if (!stream)
    return refuse(cudaErrorInvalidResourceHandle, "no such stream");
  // This is how to ask, so it invalidates nothing and is no mistake to print.
  if (device->streams.isLegacy(*stream) && device->streams.capturesBlockingStream())
    return lastError() = cudaErrorStreamCaptureImplicit;
  *status = cudaStreamCaptureStatusNone;
  if (stream->capture)
    *status = stream->capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph) {
  const LockedDevice device;
  const Stream *stream = device->streams.find(handle);
  *graph = nullptr;
  if (!stream || !stream->capture)
    return refuse(cudaErrorIllegalState, "the stream is not being captured");
  const std::shared_ptr<Capture> capture = stream->capture;
  device->streams.endCapture(capture);
  if (capture->invalidated)
    return refuse(cudaErrorStreamCaptureInvalidated, "an earlier call broke the capture");
  *graph = reinterpret_cast<cudaGraph_t>(new Graph(std::move(capture->graph)));
  return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  std::swap(threadCaptureMode(), *mode);
  return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned) {
  *graph = reinterpret_cast<cudaGraph_t>(new Graph);
  return cudaSuccess;
}

/// A node is its position from 1. Only chains are built: each must follow the one before.
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *parameters) {
  Graph &nodes = *graphOf(graph);
  if (!nodes.empty() && (count != 1 || reinterpret_cast<size_t>(*dependencies) != nodes.size()))
    return refuse(cudaErrorNotSupported, "the node does not follow the one before");
  Work work;
  if (const cudaError_t error = describeKernelNode(*parameters, work))
    return error;
  nodes.push_back(std::move(work));
  *node = reinterpret_cast<cudaGraphNode_t>(nodes.size()); // NOLINT(performance-no-int-to-ptr)
  return cudaSuccess;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
  return describeKernelNode(*parameters, graphOf(instance)->at(reinterpret_cast<size_t>(node) - 1));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph, unsigned long long) {
  if (!graph)
    return refuse(cudaErrorInvalidValue, "no graph");
  *instance = reinterpret_cast<cudaGraphExec_t>(new Graph(*graphOf(graph)));
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *instance, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(instance, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  if (!instance)
    return refuse(cudaErrorInvalidValue, "no graph");
  return submit(stream, [graph = *graphOf(instance)] {
    for (const Work &work : graph)
      work();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graphOf(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  delete graphOf(instance);
  return cudaSuccess;
}

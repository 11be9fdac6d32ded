#include "steps/graphs.h"

#include "support/errors.h"

#include <algorithm>

namespace flatten_rt::detail {
namespace {

/// Building one costs what two replays gain.
constexpr unsigned sightings_to_build = 2;
constexpr unsigned most_graphs = 32;
constexpr std::size_t most_runs_known = 256;

cudaKernelNodeParams node_for(const Launch &launch, std::vector<void *> &addresses) {
  const auto &[kernel, grid, block, shared_bytes, stream] = launch.configuration;
  addresses = launch.addresses();
  return {untyped(kernel),  grid,   block, static_cast<unsigned>(shared_bytes),
          addresses.data(), nullptr};
}

} // namespace

cudaError_t Graphs::Graph::build(std::span<const Launch> wanted) {
  launches.assign(wanted.begin(), wanted.end());
  nodes.resize(wanted.size());
  RETURN_IF_FAILED(cudaGraphCreate(&graph, 0));
  std::vector<void *> addresses;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const cudaKernelNodeParams node = node_for(wanted[index], addresses);
    const std::size_t before = std::min<std::size_t>(index, 1);
    RETURN_IF_FAILED(
        cudaGraphAddKernelNode(&nodes[index], graph, &nodes[index - before], before, &node));
  }
  return cudaGraphInstantiateWithFlags(&instance, graph, 0);
}

cudaError_t Graphs::Graph::update(std::span<const Launch> wanted) {
  std::vector<void *> addresses;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (launches[index] == wanted[index])
      continue;
    const cudaKernelNodeParams node = node_for(wanted[index], addresses);
    RETURN_IF_FAILED(cudaGraphExecKernelNodeSetParams(instance, nodes[index], &node));
    launches[index] = wanted[index];
  }
  return cudaSuccess;
}

const Graphs::Graph *Graphs::graph_for(std::span<const Launch> launches) {
  if (launches.size() < shortest_run)
    return nullptr;
  std::vector<const void *> kernels;
  kernels.reserve(launches.size());
  for (const Launch &launch : launches)
    kernels.push_back(launch.configuration.kernel);
  if (by_kernels.size() >= most_runs_known && !by_kernels.contains(kernels))
    return nullptr;

  Graph &known = by_kernels[std::move(kernels)];
  if (++known.sightings == sightings_to_build && built < most_graphs) {
    ++built;
    context = Context::current();
    quietly(context, [&] { return known.build(launches); });
  }
  const bool is_ready = known.instance != nullptr &&
                        (std::ranges::equal(known.launches, launches) ||
                         quietly(context, [&] { return known.update(launches); }) == cudaSuccess);
  return is_ready ? &known : nullptr;
}

void Graphs::run(std::span<const Launch> launches) {
  if (const Graph *graph = graph_for(launches)) {
    cudaGraphLaunch(graph->instance, launches.front().configuration.stream);
    return;
  }
  for (const Launch &launch : launches)
    launch.run();
}

Graphs::~Graphs() {
  if (built == 0 || context.was_reset())
    return;
  // CUDA frees one that still runs when it is done.
  for (const auto &[kernels, known] : by_kernels) {
    if (known.instance != nullptr)
      cudaGraphExecDestroy(known.instance);
    if (known.graph != nullptr)
      cudaGraphDestroy(known.graph);
  }
}

} // namespace flatten_rt::detail

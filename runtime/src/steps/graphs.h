// Launches runs of kernels, from a graph once the same run has come up a few times.
#pragma once

#include "steps/launch.h"
#include "support/context.h"

#include <map>

namespace flatten_rt::detail {

class Graphs {
public:
  /// A graph starts later than a kernel does.
  static constexpr std::size_t shortest_run = 3;

  Graphs() = default;
  Graphs(const Graphs &) = delete;
  Graphs &operator=(const Graphs &) = delete;
  ~Graphs();

  /// The launches are for one stream.
  void run(std::span<const Launch> launches);

private:
  struct Graph {
    unsigned sightings = 0;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    std::vector<cudaGraphNode_t> nodes;
    std::vector<Launch> launches; ///< What the instance holds now.

    cudaError_t build(std::span<const Launch> wanted);
    cudaError_t update(std::span<const Launch> wanted);
  };

  /// Null unless a graph now holds exactly these launches.
  const Graph *graph_for(std::span<const Launch> launches);

  std::map<std::vector<const void *>, Graph> by_kernels;
  unsigned built = 0;
  Context context;
};

} // namespace flatten_rt::detail

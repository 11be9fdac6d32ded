// Copies and releases of single rows that are put off, so that neighbours travel together.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>
#include <vector>

namespace flatten_rt::detail {

/// As cudaMemcpy does in a file whose default stream this is.
cudaError_t copy_now(void *destination, const void *source, std::size_t bytes, cudaMemcpyKind kind,
                     cudaStream_t stream);

class Batch {
public:
  cudaError_t copy(void *destination, const void *source, std::size_t bytes, cudaMemcpyKind kind,
                   cudaStream_t stream);
  cudaError_t free(void *row);
  cudaError_t finish();

private:
  struct Row {
    char *on_device;
    std::size_t bytes;
    char *destination;  ///< Of a download.
    std::size_t staged; ///< Where its bytes lie in `staging`.
  };
  /// Rows that one call can copy, with the gaps between them.
  using Run = std::span<Row *>;

  cudaError_t flush();
  std::vector<Row *> in_order_of_travel();
  Run first_run(std::span<Row *> ordered) const;
  cudaError_t upload(Run run);
  cudaError_t download(Run run);

  cudaMemcpyKind kind = cudaMemcpyDefault; ///< Of the latest copy, and of all in `rows`.
  cudaStream_t stream = nullptr;
  std::vector<Row> rows;
  std::size_t weight = 0;
  std::vector<char> staging;
  std::vector<char> image;
  bool has_freed = false;
  std::vector<void *> doomed;
};

} // namespace flatten_rt::detail

// The buffers that the steps of a time loop have freed, for the next step to have.
#pragma once

#include <flatten/detail/scratch.h>

#include <unordered_map>
#include <vector>

namespace flatten_rt::detail {

class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  cudaError_t allocate(void **buffer, std::size_t size, Space space);
  /// False if the buffer is for the caller to free.
  bool keep(void *buffer);

private:
  struct Buffer {
    void *start;
    std::size_t size;
    Space space;
  };

  std::unordered_map<void *, Buffer> lent;
  std::vector<Buffer> idle;
};

} // namespace flatten_rt::detail

#include "steps/launch.h"

#include "steps/backlog.h"
#include "steps/variants.h"
#include "support/sizes.h"

#include <climits>
#include <cstring>

namespace flatten_rt::detail {

void Launch::add(std::span<const Argument> arguments) {
  constexpr std::size_t usual_size = 256;
  bytes.reserve(usual_size);
  offsets.reserve(offsets.size() + arguments.size());
  for (const auto &[start, size] : arguments) {
    bytes.resize(round_up(bytes.size(), sizeof(void *)));
    offsets.push_back(bytes.size());
    bytes.insert(bytes.end(), static_cast<const char *>(start),
                 static_cast<const char *>(start) + size);
  }
}

std::vector<void *> Launch::addresses() const {
  std::vector<void *> result;
  result.reserve(offsets.size());
  for (const std::size_t offset : offsets)
    result.push_back(untyped(&bytes[offset]));
  return result;
}

std::vector<const void *> Launch::possible_pointers() const {
  std::vector<const void *> words(bytes.size() / sizeof(void *));
  std::memcpy(static_cast<void *>(words.data()), bytes.data(), words.size() * sizeof(void *));
  // Sizes and strides.
  std::erase_if(words, [](const void *word) { return number(word) <= UINT_MAX; });
  return words;
}

cudaError_t Launch::run() const {
  const auto &[kernel, grid, block, shared_bytes, stream] = configuration;
  return cudaLaunchKernel(kernel, grid, block, addresses().data(), shared_bytes, stream);
}

bool Launch::operator==(const Launch &other) const {
  const Configuration &own = configuration;
  return own.kernel == other.configuration.kernel && own.grid == other.configuration.grid &&
         own.block == other.configuration.block &&
         own.shared_bytes == other.configuration.shared_bytes && bytes == other.bytes;
}

bool operator==(const dim3 &one, const dim3 &other) {
  return one.x == other.x && one.y == other.y && one.z == other.z;
}

bool is_valid_grid(const dim3 &grid) {
  return grid.x - 1 < INT_MAX && grid.y - 1 < highest_grid && grid.z - 1 < highest_grid;
}

void launch(const Configuration &configuration, const Argument *arguments, std::size_t count) {
  Launch chosen = choose_variant(configuration, {arguments, count});
  if (Backlog *backlog = Backlog::putting_off()) {
    backlog->neighbours.note_launch();
    backlog->add(std::move(chosen));
  } else {
    chosen.run();
  }
}

} // namespace flatten_rt::detail

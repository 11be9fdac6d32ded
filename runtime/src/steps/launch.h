// A launch with its arguments, which can be made later.
#pragma once

#include <flatten/detail/launch.h>

#include <span>
#include <vector>

namespace flatten_rt::detail {

class Launch {
public:
  explicit Launch(const Configuration &configuration) : configuration(configuration) {}
  void add(std::span<const Argument> arguments);

  /// The addresses of the arguments, as CUDA takes them.
  std::vector<void *> addresses() const;
  /// The words of the arguments that could be addresses.
  std::vector<const void *> possible_pointers() const;
  cudaError_t run() const;
  bool operator==(const Launch &other) const;

  Configuration configuration;

private:
  std::vector<char> bytes;
  std::vector<std::size_t> offsets;
};

bool operator==(const dim3 &one, const dim3 &other);

/// Whether every device takes a grid of that size.
bool is_valid_grid(const dim3 &grid);
constexpr unsigned highest_grid = 65535;

} // namespace flatten_rt::detail

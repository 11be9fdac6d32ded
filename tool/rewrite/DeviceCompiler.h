// What the rewriter may ask about the build of the device code. The driver answers.
#pragma once

#include "facts/Source.h"

#include <functional>
#include <optional>
#include <set>

namespace flatten {

/// What one instance of a kernel takes on one architecture.
struct KernelUsage {
  std::string kernel; ///< Without its scope and template arguments.
  std::string architecture;
  unsigned registers = 0;
  unsigned spilledBytes = 0;
};
using KernelUsages = std::vector<KernelUsage>;

/// Files are named by their paths. By default there is no compiler to ask.
struct DeviceCompiler {
  /// The -maxrregcount with which the file is compiled.
  std::function<std::optional<unsigned>(const std::string &)> capOf = [](const std::string &) {
    return std::nullopt;
  };
  /// Compiles the kernels of the files, with the new texts in place. Empty if that fails.
  std::function<std::optional<KernelUsages>(const std::set<std::string> &, const NewTexts &)>
      measure = [](const std::set<std::string> &, const NewTexts &) { return std::nullopt; };
};

} // namespace flatten

// What it takes to give nvcc a program's new texts without touching its files.
#pragma once

#include "frontend/Frontend.h"

namespace flatten {

/// That of CUDACXX, or else the one that belongs to the toolkit's headers.
std::optional<std::string> findNvcc(const Toolchain &toolchain);

/// A copy of the user's files under a folder, each at its own absolute path there. The copies
/// answer for the originals in `__FILE__`, `__LINE__` and errors.
class SourceCopy {
public:
  explicit SourceCopy(std::string folder) : folder(std::move(folder)) {}
  static llvm::Expected<SourceCopy> write(std::string folder, const Frontend &frontend,
                                          const NewTexts &texts);

  std::string pathOf(const Unit &unit) const;
  /// The copy of a file if there is one; else the path itself.
  std::string pathOf(const std::string &path) const;
  /// Flags that find the copies of headers first. They go ahead of the user's.
  std::vector<std::string> includeFlags(const Unit &unit, const ClangFlags &flags) const;

private:
  std::string folder;
};

} // namespace flatten

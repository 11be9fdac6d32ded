// A stand-in for the working directory, so that a run finds its input there and leaves no trace.
#pragma once

#include <llvm/Support/Error.h>

#include <filesystem>
#include <map>
#include <string>

namespace flatten {

class RunFolder {
public:
  /// Replaces what `root` holds with a copy of `home`, at its own absolute path there. What lies
  /// beside and above `home`, and what is too much to copy, is linked.
  static llvm::Expected<RunFolder> create(const std::string &root, const std::string &home);

  const std::string &path() const { return folder; }
  /// The contents of the files that are new or were written since, by their relative paths.
  std::map<std::string, std::string> written() const;

private:
  using Times = std::map<std::string, std::filesystem::file_time_type>;
  Times times() const;

  std::string folder;
  Times timesAtFirst;
};

} // namespace flatten

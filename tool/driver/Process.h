// Running nvcc, and the programs that it builds.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace flatten {

struct Command {
  std::vector<std::string> words;
  std::string directory = ".";
  std::vector<std::string> environment; ///< `NAME=VALUE`, on top of the tool's own.
  std::string input = "/dev/null";
  /// The files for stdout and stderr, which may be one.
  std::string output;
  std::string errors;
  unsigned mostSeconds = 0; ///< 0 is no limit.
};

struct Exit {
  int status = 0;
  std::string signal; ///< What killed it, in words; else empty.
  bool ranOutOfTime = false;

  bool operator==(const Exit &) const = default;
  bool succeeded() const { return *this == Exit(); }
  /// "exits with 3", "is killed: Segmentation fault".
  std::string describe() const;
};

llvm::Expected<Exit> execute(const Command &command);

/// Empty if the file cannot be read.
std::optional<std::string> readFile(const std::string &path);
/// Creates its folder too.
llvm::Error writeFile(const std::string &path, llvm::StringRef text);

/// A temporary folder, which goes with all that it holds.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  llvm::Error create();
  const std::string &path() const { return folder; }

private:
  std::string folder;
};

} // namespace flatten

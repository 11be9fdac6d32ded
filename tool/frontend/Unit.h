// One source file, and how it is compiled.
#pragma once

#include "facts/Source.h"

#include <set>
#include <string>
#include <vector>

namespace flatten {

struct Unit {
  std::string path;               ///< Absolute, or relative to the directory.
  std::string directory;          ///< Absolute; where the compiler would run.
  std::vector<std::string> flags; ///< For nvcc, Clang or GCC.
  bool hasCommaLists = true;      ///< As for nvcc: `-DA,B` defines two macros.
  std::string target;             ///< The executable or library that it is built for, if known.
  std::string compiler;           ///< As its command names it, if there is one.
};

/// What is known of a unit once it has been read.
struct UnitSummary {
  /// The user's files that it reads, each with the absolute name by which it was opened.
  std::vector<std::pair<const SourceFile *, std::string>> files;
  /// The user's functions and globals, by the names that a linker would see. Inline ones are left
  /// out, since each unit has its own.
  std::set<std::string> defined;
  std::set<std::string> needed;
  /// It tests `__CUDA_ARCH__`, and compiles with that defined.
  bool hasDevicePass = false;
};

} // namespace flatten

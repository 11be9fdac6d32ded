// From the command line to the files to read.
#pragma once

#include "driver/Options.h"
#include "frontend/Unit.h"

namespace flatten {

struct Inputs {
  std::vector<Unit> units;
  /// The real path of the folder whose files may be edited.
  std::string root;
  /// The compilation database, if there is one.
  std::string database;
  /// The compiler that the database names by its path, if any.
  std::string nvcc;
};

llvm::Expected<Inputs> findInputs(const Options &options);

} // namespace flatten

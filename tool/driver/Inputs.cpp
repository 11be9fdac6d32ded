#include "driver/Inputs.h"

#include "driver/Wrappers.h"
#include "frontend/Database.h"
#include "frontend/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

namespace flatten {
namespace {

std::string realPathOf(const Unit &unit) { return realPath(resolve(unit.directory, unit.path)); }

llvm::Error checkReadable(const std::string &path) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    return llvm::createStringError("cannot read '" + displayPath(path) + "': " + error.message());
  if (fs::is_directory(status))
    return llvm::createStringError("'" + displayPath(path) +
                                   "' is a directory; name its source files, or use -p");
  if (!fs::is_regular_file(status))
    return llvm::createStringError("'" + displayPath(path) + "' is not a regular file");
  return llvm::Error::success();
}

std::vector<Unit> unitsFromFiles(const Options &options) {
  std::vector<Unit> units;
  std::set<std::string> seen;
  for (const std::string &file : options.files)
    if (seen.insert(realPath(file)).second)
      units.push_back({file, realPath("."), options.compilerFlags});
  return units;
}

llvm::Expected<std::vector<Unit>> unitsFromDatabase(const Options &options,
                                                    const std::string &database) {
  auto units = readDatabase(database, options.targets);
  if (!units)
    return units;
  std::set<std::string> wanted;
  for (const std::string &file : options.files)
    wanted.insert(realPath(file));
  if (!wanted.empty())
    std::erase_if(*units, [&](const Unit &unit) { return !wanted.contains(realPathOf(unit)); });
  for (Unit &unit : *units) {
    wanted.erase(realPathOf(unit));
    llvm::append_range(unit.flags, options.compilerFlags);
  }
  if (!wanted.empty())
    return llvm::createStringError("'" + displayPath(*wanted.begin()) + "' is not in " + database);
  if (units->empty())
    return llvm::createStringError(database + " names no C, C++ or CUDA file" +
                                   (options.targets.empty() ? "" : " of that target"));
  return units;
}

std::string defaultRoot(const Inputs &inputs) {
  std::vector<std::string> files;
  files.reserve(inputs.units.size());
  for (const Unit &unit : inputs.units)
    files.push_back(realPathOf(unit));
  const auto holdsAll = [&](llvm::StringRef directory) {
    return llvm::all_of(files, [&](const auto &file) { return relativeTo(directory, file); });
  };

  // A build folder usually lies directly in its project.
  std::vector<std::string> likely = {realPath(".")};
  if (!inputs.database.empty())
    likely.push_back(parent_path(parent_path(realPath(inputs.database))).str());
  for (const std::string &directory : likely)
    if (directory.size() > 1 && holdsAll(directory))
      return directory;
  llvm::StringRef common = parent_path(files.front());
  while (!holdsAll(common))
    common = parent_path(common);
  return common.str();
}

} // namespace

llvm::Expected<Inputs> findInputs(const Options &options) {
  Inputs inputs;
  if (options.database.empty()) {
    inputs.units = unitsFromFiles(options);
  } else {
    inputs.database = options.database;
    if (fs::is_directory(inputs.database))
      inputs.database += "/compile_commands.json";
    if (llvm::Error error = unitsFromDatabase(options, inputs.database).moveInto(inputs.units))
      return error;
  }
  for (const Unit &unit : inputs.units)
    if (llvm::Error error = checkReadable(resolve(unit.directory, unit.path)))
      return error;
  addFlagsOfWrappers(inputs.units);
  const auto byNvcc = llvm::find_if(inputs.units, [](const Unit &unit) {
    return unit.hasCommaLists && llvm::sys::path::is_absolute(unit.compiler);
  });
  if (byNvcc != inputs.units.end())
    inputs.nvcc = byNvcc->compiler;

  if (!options.root.empty() && !fs::is_directory(options.root))
    return llvm::createStringError("the root '" + options.root + "' is not a directory");
  inputs.root = options.root.empty() ? defaultRoot(inputs) : realPath(options.root);
  return inputs;
}

} // namespace flatten

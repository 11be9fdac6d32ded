#include "frontend/Database.h"

#include "frontend/Flags.h"
#include "frontend/Paths.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/Path.h>

namespace path = llvm::sys::path;
using llvm::StringRef;

namespace flatten {
namespace {

StringRef valueOf(StringRef flag, llvm::ArrayRef<std::string> command) {
  const auto *found = llvm::find(command, flag);
  return std::distance(found, command.end()) < 2 ? StringRef() : StringRef(*std::next(found));
}

/// CMake puts the objects of a target under CMakeFiles/TARGET.dir/.
bool belongsTo(StringRef object, StringRef target) {
  const auto [name, configuration] = target.split('/');
  return object.contains(
      ("CMakeFiles/" + name + ".dir/" + configuration + (configuration.empty() ? "" : "/")).str());
}

/// It reads even a `.c` file as C++.
bool isCxxDriver(StringRef name) {
  return name.contains("++") || name.contains("cxx") || name.ends_with("CC") ||
         name.contains("icpx") || name.contains("icpc");
}

} // namespace

Unit unitOf(llvm::ArrayRef<std::string> command, StringRef file, std::string directory) {
  // Whatever stands between the compiler and its first flag is a source.
  const auto programs = command.take_until([](StringRef word) {
    return word.starts_with("-") || word.starts_with("@") || languageOf(word);
  });
  Unit unit{.path = resolve(directory, file), .directory = std::move(directory)};
  // A launcher may have flags of its own.
  const auto *nvcc =
      llvm::find_if(command, [](StringRef word) { return path::filename(word) == "nvcc"; });
  const auto *compiler =
      nvcc != command.end() || programs.empty() ? nvcc : std::prev(programs.end());
  if (compiler == command.end())
    compiler = command.begin();
  unit.compiler = *compiler;
  unit.hasCommaLists = path::filename(unit.compiler).contains("nvcc");
  if (isCxxDriver(path::filename(unit.compiler)) && languageOf(unit.path) == Language::C)
    unit.flags.emplace_back("-xc++");
  unit.flags.insert(unit.flags.end(), std::next(compiler), command.end());
  const std::string object = resolve(unit.directory, valueOf("-o", command));
  if (const std::size_t end = object.find(".dir/"); end != std::string::npos)
    unit.target = object.substr(0, end);
  return unit;
}

llvm::Expected<std::vector<Unit>> readDatabase(const std::string &path,
                                               llvm::ArrayRef<std::string> targets) {
  std::string problem;
  const auto database = clang::tooling::JSONCompilationDatabase::loadFromFile(
      path, problem, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database)
    return llvm::createStringError("cannot read '" + path + "': " + problem);

  std::vector<Unit> units;
  for (const clang::tooling::CompileCommand &command : database->getAllCompileCommands()) {
    const std::vector<std::string> &words = command.CommandLine;
    const bool isSource = languageOf(command.Filename) ||
                          llvm::is_contained({"c", "c++", "cu", "cuda"}, valueOf("-x", words));
    const auto isOwner = [&](StringRef target) { return belongsTo(valueOf("-o", words), target); };
    if (!words.empty() && isSource && (targets.empty() || llvm::any_of(targets, isOwner)))
      units.push_back(
          unitOf(words, command.Filename, resolve(path::parent_path(path), command.Directory)));
  }
  return units;
}

} // namespace flatten

#include "driver/Launcher.h"

#include "driver/Nvcc.h"
#include "frontend/Database.h"
#include "frontend/Paths.h"

#include <llvm/Support/Errno.h>

#include <unistd.h>

using llvm::StringRef;

namespace flatten {
namespace {

bool mayNameHeaders(StringRef word) {
  return llvm::any_of(std::array{"-I", "-i", "--include-path", "--options-file", "-optf", "@"},
                      [&](StringRef flag) { return word.starts_with(flag); });
}

llvm::Expected<std::vector<std::string>> redirectedTo(const std::string &mirror,
                                                      llvm::ArrayRef<std::string> command) {
  const auto *flag = llvm::find_if(command, [](StringRef word) {
    return llvm::is_contained({"-c", "-dc", "-ptx", "-cubin", "-fatbin", "-optix-ir"}, word);
  });
  if (std::distance(flag, command.end()) < 2)
    return llvm::createStringError("the compiler's command has no '-c FILE'");
  const Unit unit = unitOf(command, *std::next(flag), realPath("."));
  auto flags = translateFlags(unit);
  if (!flags)
    return flags.takeError();
  const SourceCopy copy(mirror);

  std::vector<std::string> words = command.vec();
  words[flag + 1 - command.begin()] = copy.pathOf(unit);
  for (const std::string &header : flags->forcedIncludes) {
    const std::string path = resolve(unit.directory, header);
    for (std::string &word : words)
      if (copy.pathOf(path) != path && (word == header || word.ends_with("=" + header)))
        word.replace(word.size() - header.size(), header.size(), copy.pathOf(path));
  }
  const std::vector<std::string> includes = copy.includeFlags(unit, *flags);
  const auto compiler = llvm::find(words, unit.compiler);
  words.insert(std::find_if(compiler, words.end(), mayNameHeaders), includes.begin(),
               includes.end());
  // Through this file the build tool learns that the copy of some header has changed.
  words.insert(words.end(), {"-include", mirror + "/headers.h"});
  return words;
}

} // namespace

llvm::Error compileFrom(const std::string &mirror, llvm::ArrayRef<std::string> command) {
  auto words = redirectedTo(mirror, command);
  if (!words)
    return words.takeError();
  std::vector<char *> arguments;
  for (std::string &word : *words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
  return llvm::createStringError("cannot run '" + words->front() + "': " + llvm::sys::StrError());
}

} // namespace flatten

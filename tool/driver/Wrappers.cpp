#include "driver/Wrappers.h"

#include "driver/Process.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/StringSaver.h>

#include <map>

using llvm::StringRef;

namespace flatten {
namespace {

/// The option that makes a wrapper print its flags; empty for any other compiler.
StringRef questionFor(StringRef compiler) {
  const StringRef name = llvm::sys::path::filename(compiler);
  if (name.starts_with("mpi") || name.starts_with("h5"))
    return "-show";
  const bool isCray = llvm::sys::Process::GetEnv("CRAYPE_VERSION").has_value();
  return isCray && (name == "cc" || name == "CC") ? "--cray-print-opts=cflags" : "";
}

std::string answerOf(const std::string &compiler, const std::string &directory) {
  constexpr unsigned mostSeconds = 20;
  const StringRef question = questionFor(compiler);
  Scratch scratch;
  if (question.empty() || llvm::errorToBool(scratch.create()))
    return "";
  const Command command{.words = {compiler, question.str()},
                        .directory = directory,
                        .output = scratch.path() + "/flags",
                        .errors = scratch.path() + "/errors",
                        .mostSeconds = mostSeconds};
  const auto exit = llvm::expectedToOptional(execute(command));
  return exit && exit->succeeded() ? readFile(command.output).value_or("") : "";
}

std::vector<std::string> preprocessorFlagsIn(StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  std::vector<std::string> flags;
  bool isDirectory = false;
  for (StringRef word : words) {
    if (std::exchange(isDirectory, word == "-I" || word == "-isystem") ||
        ((word.consume_front("-I") || word.consume_front("-isystem")) && !word.empty()))
      flags.insert(flags.end(), {"-isystem", word.str()});
    else if (word.starts_with("-D") || word == "-pthread")
      flags.push_back(word.str());
  }
  return flags;
}

/// That of `nvcc -ccbin mpicxx`, or else the compiler itself.
std::string hostCompilerOf(const Unit &unit) {
  StringRef previous;
  for (StringRef flag : unit.flags) {
    if (previous == "-ccbin" || previous == "--compiler-bindir" || flag.consume_front("-ccbin=") ||
        flag.consume_front("--compiler-bindir="))
      return flag.str();
    previous = flag;
  }
  return unit.compiler;
}

} // namespace

void addFlagsOfWrappers(llvm::MutableArrayRef<Unit> units) {
  std::map<std::string, std::vector<std::string>> known;
  for (Unit &unit : units) {
    const auto [entry, isNew] = known.try_emplace(hostCompilerOf(unit));
    if (isNew)
      entry->second = preprocessorFlagsIn(answerOf(entry->first, unit.directory));
    llvm::append_range(unit.flags, entry->second);
  }
}

} // namespace flatten

#include "driver/Process.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <chrono>

namespace fs = llvm::sys::fs;

namespace flatten {

std::string Exit::describe() const {
  if (ranOutOfTime)
    return "does not end";
  return signal.empty() ? "exits with " + std::to_string(status) : "is killed: " + signal;
}

llvm::Expected<Exit> execute(const Command &command) {
  const auto env = llvm::sys::findProgramByName("env");
  if (!env)
    return llvm::createStringError("there is no env on PATH; on Debian it is in coreutils");
  // LLVM cannot set a child's folder, and its own time limit is an alarm for the main thread.
  const std::string limit = std::to_string(command.mostSeconds);
  std::vector<llvm::StringRef> words = {"env", "-C", command.directory};
  llvm::append_range(words, command.environment);
  words.insert(words.end(), {"timeout", "--foreground", "--signal=KILL", limit});
  llvm::append_range(words, command.words);

  // LLVM does not truncate these.
  for (const std::string &file : {command.output, command.errors})
    if (llvm::Error error = writeFile(file, ""))
      return error;
  const auto start = std::chrono::steady_clock::now();
  std::string message;
  bool didNotStart = false;
  const int status = llvm::sys::ExecuteAndWait(*env, words, std::nullopt,
                                               {command.input, command.output, command.errors}, 0,
                                               0, &message, &didNotStart);
  if (command.mostSeconds != 0 &&
      std::chrono::steady_clock::now() - start >= std::chrono::seconds(command.mostSeconds))
    return Exit{.ranOutOfTime = true};
  if (didNotStart)
    return llvm::createStringError("cannot run '" + command.words.front() + "': " + message);
  // LLVM takes this status, which the loader gives for a missing library, for an error of its own.
  constexpr int notFound = 127;
  if (status == -1)
    return Exit{.status = notFound};
  return status < 0 ? Exit{.signal = message} : Exit{.status = status};
}

std::optional<std::string> readFile(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? std::optional((*file)->getBuffer().str()) : std::nullopt;
}

llvm::Error writeFile(const std::string &path, llvm::StringRef text) {
  if (const std::error_code error = fs::create_directories(llvm::sys::path::parent_path(path)))
    return llvm::createFileError(path, error);
  return llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
    out << text;
    return llvm::Error::success();
  });
}

llvm::Error Scratch::create() {
  llvm::SmallString<128> made;
  llvm::SmallString<128> real;
  std::error_code error = fs::createUniqueDirectory("flatten", made);
  if (!error)
    error = fs::real_path(made, real);
  if (error)
    return llvm::createStringError("cannot create a temporary folder: " + error.message());
  folder = real.str();
  return llvm::Error::success();
}

Scratch::~Scratch() {
  if (!folder.empty())
    std::ignore = fs::remove_directories(folder);
}

} // namespace flatten

#include "driver/Launcher.h"
#include "driver/Run.h"
#include "frontend/Frontend.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Support/thread.h>

namespace flatten {
namespace {

llvm::Expected<ExitStatus> runCommand(const std::vector<std::string> &words, const char *name) {
  if (llvm::StringRef mirror = words.empty() ? llvm::StringRef() : words.front();
      mirror.consume_front("--compile-from="))
    return compileFrom(mirror.str(), llvm::ArrayRef(words).drop_front());
  auto options = parseOptions(words);
  if (!options)
    return options.takeError();
  if (options->mode == Options::Mode::Help)
    llvm::outs() << helpText();
  else if (options->mode == Options::Mode::Version)
    llvm::outs() << "flatten-rewrite " FLATTEN_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
  else
    return run(*options, llvm::sys::fs::getMainExecutable(name, nullptr));
  return ExitStatus::Done;
}

ExitStatus reportFailure(llvm::Error error) {
  const auto print = [](const llvm::Twine &message) {
    llvm::WithColor::error(llvm::errs(), "flatten-rewrite") << message << "\n";
  };
  llvm::handleAllErrors(
      std::move(error),
      [&](const CompileError &failure) {
        llvm::errs() << failure.getMessage();
        print(
            "the input does not compile, so nothing was written; the compiler's flags, such as -I "
            "and -D, go after '--'");
      },
      [&](const llvm::ErrorInfoBase &failure) { print(failure.message()); });
  return ExitStatus::BadInput;
}

} // namespace
} // namespace flatten

int main(int argc, char **argv) {
  const llvm::InitLLVM crashHandlers(argc, argv);
  llvm::setBugReportMsg("flatten-rewrite has crashed. Please report this, with the input.\n");
  flatten::ExitStatus status{};
  llvm::thread(std::optional(flatten::stackBytes), [&] {
    auto result = flatten::runCommand({argv + 1, argv + argc}, argv[0]);
    status = result ? *result : flatten::reportFailure(result.takeError());
  }).join();
  return static_cast<int>(status);
}

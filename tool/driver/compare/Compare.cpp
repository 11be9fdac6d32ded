#include "driver/compare/Compare.h"

#include "driver/Nvcc.h"
#include "driver/Process.h"
#include "frontend/Paths.h"

namespace flatten {
namespace {

/// Both versions are built from copies, so that nothing but their text tells them apart.
llvm::Expected<std::vector<std::string>> buildOf(const Options &options, const Frontend &frontend,
                                                 const NewTexts &texts, std::string folder) {
  auto copy = SourceCopy::write(std::move(folder), frontend, texts);
  if (!copy)
    return copy.takeError();
  std::vector<std::string> words;
  for (const auto &[unit, flags] : llvm::zip(frontend.inputs(), frontend.flags())) {
    for (std::string &flag : copy->includeFlags(unit, flags))
      if (!llvm::is_contained(words, flag))
        words.push_back(std::move(flag));
    words.push_back(copy->pathOf(unit));
  }
  llvm::append_range(words, options.compilerFlags);
  if (frontend.flags().front().architectures.empty() &&
      llvm::none_of(words, [](llvm::StringRef word) {
        return word.starts_with("-arch") || word.starts_with("--gpu-architecture");
      }))
    words.emplace_back("-arch=native");
  // The original may have been rewritten in part before.
  const std::string &include = frontend.settings().toolchain.runtimeInclude;
  words.insert(words.end(), {"-I" + include, "-L" + resolve(include, "../lib"), "-lflatten"});
  return words;
}

} // namespace

llvm::Expected<Verdict> compareVersions(const Options &options, const Frontend &frontend,
                                        const NewTexts &texts) {
  const std::optional<std::string> nvcc = findNvcc(frontend.settings().toolchain);
  if (!nvcc)
    return llvm::createStringError(
        "--compare needs nvcc; name its toolkit with --cuda-path=DIR, or nvcc itself in CUDACXX");
  Scratch scratch;
  if (llvm::Error error = scratch.create())
    return error;
  Trial trial{.nvcc = *nvcc,
              .arguments = options.programArguments.value_or(std::vector<std::string>()),
              .mostSeconds = options.timeLimit.value_or(Options::defaultTimeLimit),
              .scratch = scratch.path()};
  if (llvm::Error error =
          buildOf(options, frontend, {}, scratch.path() + "/original").moveInto(trial.original))
    return error;
  if (llvm::Error error = buildOf(options, frontend, texts, scratch.path() + "/rewritten")
                              .moveInto(trial.rewritten))
    return error;
  return runTrial(trial);
}

} // namespace flatten

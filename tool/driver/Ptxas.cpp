#include "driver/Ptxas.h"

#include "driver/Nvcc.h"
#include "driver/Process.h"
#include "frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/ThreadPool.h>

using llvm::StringRef;

namespace flatten {
namespace {

std::string nameOf(const std::string &symbol) {
  llvm::ItaniumPartialDemangler demangler;
  // Under -rdc, a static kernel has a prefix.
  const std::string mangled = symbol.substr(std::min(symbol.rfind("__Z") + 1, symbol.size()));
  if (demangler.partialDemangle(symbol.c_str()) && demangler.partialDemangle(mangled.c_str()))
    return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

bool isRelocatable(const ClangFlags &flags) {
  return llvm::is_contained(flags.flags, "-D__CUDACC_RDC__");
}

bool reads(const UnitSummary &unit, const std::set<std::string> &paths) {
  return llvm::any_of(llvm::make_first_range(unit.files),
                      [&](const SourceFile *file) { return paths.contains(file->path); });
}

std::vector<std::string> architectureFlags(const ClangFlags &flags) {
  // A build that names none may be for any GPU. One PTX for two generations costs little more.
  if (flags.architectures.empty())
    return {"-arch=compute_80", "-code=sm_80,sm_90"};
  std::vector<std::string> result;
  result.reserve(flags.architectures.size());
  for (const StringRef number : flags.architectures)
    result.push_back(("-gencode=arch=compute_" + number + ",code=sm_" + number).str());
  return result;
}

/// The user's own flags may be another compiler's, or name files to write, so they are spelled
/// anew from what they mean.
std::vector<std::string> nvccFlags(const Unit &unit, const ClangFlags &flags,
                                   const SourceCopy &copy) {
  const std::map<StringRef, StringRef> switches = {
      {"-D__CUDACC_EXTENDED_LAMBDA__", "--extended-lambda"},
      {"-D__CUDACC_RELAXED_CONSTEXPR__", "--expt-relaxed-constexpr"},
      {"-D__CUDACC_RDC__", "-rdc=true"},
      {"-D__CUDACC_DEBUG__", "-G"}};
  std::vector<std::string> result = copy.includeFlags(unit, flags);
  for (StringRef flag : flags.flags) {
    if (const auto found = switches.find(flag); found != switches.end())
      result.push_back(found->second.str());
    else if (flag.starts_with("-D__CUDA_ARCH_LIST__"))
      continue;
    else if (flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-I"))
      result.push_back(llvm::join(llvm::split(flag, ','), "\\,"));
    else if (flag.consume_front("-isystem"))
      result.push_back(("-isystem=" + flag).str());
    else if (flag.consume_front("-std="))
      result.push_back(("-std=c++" + flag.rsplit('+').second).str());
    else
      result.push_back(("-Xcompiler=" + flag).str());
  }
  for (const std::string &header : flags.forcedIncludes) {
    const std::string path = resolve(unit.directory, header);
    result.push_back("-include=" + (copy.pathOf(path) == path ? header : copy.pathOf(path)));
  }
  if (flags.mostRegisters)
    result.push_back("-maxrregcount=" + std::to_string(*flags.mostRegisters));
  llvm::append_range(result, flags.deviceFlags);
  llvm::append_range(result, architectureFlags(flags));
  return result;
}

/// Runs the commands side by side. Gives all that they print, unless one fails.
std::optional<std::string> logOf(llvm::ArrayRef<Command> commands, unsigned jobs) {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  std::atomic<bool> hasFailed = false;
  for (const Command &command : commands)
    pool.async([&] {
      const auto exit = hasFailed ? std::nullopt : llvm::expectedToOptional(execute(command));
      if (!exit || !exit->succeeded())
        hasFailed = true;
    });
  pool.wait();
  std::string log;
  for (const Command &command : commands)
    log += readFile(command.output).value_or("");
  return hasFailed ? std::nullopt : std::optional(log);
}

std::optional<KernelUsages> measure(const Frontend &frontend, const std::set<std::string> &paths,
                                    const NewTexts &texts) {
  const FrontendOptions &settings = frontend.settings();
  const std::optional<std::string> nvcc = findNvcc(settings.toolchain);
  Scratch scratch;
  if (!nvcc || llvm::errorToBool(scratch.create()))
    return std::nullopt;
  const auto copy = llvm::expectedToOptional(SourceCopy::write(scratch.path(), frontend, texts));
  if (!copy)
    return std::nullopt;

  const auto commandFor = [&](const std::string &output) {
    return Command{.words = {*nvcc, "-fatbin", "-o", output},
                   .output = output + ".log",
                   .errors = output + ".log"};
  };
  std::vector<Command> compiles;
  Command link = commandFor(scratch.path() + "/linked.fatbin");
  bool needsLink = false;
  for (const auto &[flags, summary] : llvm::zip(frontend.flags(), frontend.summaries()))
    if (!needsLink && isRelocatable(flags) && reads(summary, paths)) {
      needsLink = true;
      link.words.insert(link.words.end(), {"-dlink", "-Xnvlink=-v"});
      llvm::append_range(link.words, architectureFlags(flags));
    }
  for (const auto &[unit, flags, summary] :
       llvm::zip(frontend.inputs(), frontend.flags(), frontend.summaries())) {
    const bool isLinked = needsLink && isRelocatable(flags);
    if (flags.language != Language::Cuda || !(isLinked || reads(summary, paths)))
      continue;
    const std::string output = scratch.path() + "/" + std::to_string(compiles.size()) + ".fatbin";
    Command &compile = compiles.emplace_back(commandFor(output));
    compile.directory = unit.directory;
    llvm::append_range(compile.words, nvccFlags(unit, flags, *copy));
    compile.words.insert(compile.words.end(), {"-I" + settings.toolchain.runtimeInclude, "-w",
                                               "-Xptxas=-v", "-x", "cu", copy->pathOf(unit)});
    if (isLinked)
      link.words.push_back(output);
  }
  const std::optional<std::string> compiled = logOf(compiles, settings.jobs);
  const std::optional<std::string> linked = compiled && needsLink ? logOf(link, 1) : "";
  if (!compiled || !linked)
    return std::nullopt;
  // A log without a kernel is not one that is understood.
  KernelUsages usages = readUsages(*compiled + *linked);
  return usages.empty() ? std::nullopt : std::optional(std::move(usages));
}

/// Units that disagree about a header guarantee only the loosest of their caps.
std::optional<unsigned> capOf(const Frontend &frontend, const std::string &path) {
  constexpr unsigned uncapped = 255;
  unsigned loosest = 0;
  bool isCapped = false;
  for (const auto &[flags, summary] : llvm::zip(frontend.flags(), frontend.summaries()))
    if (flags.language == Language::Cuda && reads(summary, {path})) {
      isCapped |= flags.mostRegisters.has_value();
      loosest = std::max(loosest, flags.mostRegisters.value_or(uncapped));
    }
  return isCapped ? std::optional(loosest) : std::nullopt;
}

} // namespace

KernelUsages readUsages(StringRef log) {
  const llvm::Regex entry("Compiling entry function '(.*)' for '(.*)'");
  const llvm::Regex spills("([0-9]+) bytes spill stores");
  const llvm::Regex linkedEntry("^nvlink.*Function properties for '(.*)':( \\(target: (.*)\\))?");
  const llvm::Regex registers("[Uu]sed ([0-9]+) registers");
  KernelUsages usages;
  std::vector<std::string> symbols;
  std::vector<std::size_t> current;
  for (const StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<StringRef> parts;
    unsigned number = 0;
    if (entry.match(line, &parts)) {
      current = {usages.size()};
      symbols.push_back(parts[1].str());
      usages.push_back({nameOf(symbols.back()), parts[2].str()});
    } else if (linkedEntry.match(line, &parts)) {
      current.clear();
      for (std::size_t index = 0; index < usages.size(); ++index)
        if (symbols[index] == parts[1] &&
            (parts[3].empty() || usages[index].architecture == parts[3]))
          current.push_back(index);
    } else if (spills.match(line, &parts) && llvm::to_integer(parts[1], number)) {
      // The functions that it calls and does not inline follow it.
      for (const std::size_t index : current)
        usages[index].spilledBytes += number;
    } else if (registers.match(line, &parts) && llvm::to_integer(parts[1], number)) {
      for (const std::size_t index : current)
        usages[index].registers = number;
    }
  }
  return usages;
}

DeviceCompiler deviceCompilerOf(const Frontend &frontend) {
  using Question = std::pair<std::set<std::string>, NewTexts>;
  const auto answers = std::make_shared<std::map<Question, std::optional<KernelUsages>>>();
  return {.capOf = [&frontend](const std::string &path) { return capOf(frontend, path); },
          .measure =
              [&frontend, answers](const std::set<std::string> &paths, const NewTexts &texts) {
                const auto [answer, isNew] = answers->try_emplace({paths, texts});
                if (isNew)
                  answer->second = measure(frontend, paths, texts);
                return answer->second;
              }};
}

} // namespace flatten

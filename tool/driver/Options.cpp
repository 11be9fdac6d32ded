#include "driver/Options.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <getopt.h>

namespace flatten {
namespace {

using Mode = Options::Mode;

/// Values for getopt, past those of the options that have a letter.
enum LongOption : int { // NOLINT(performance-enum-size)
  Diff = 256,
  Check,
  Compare,
  Arguments,
  TimeLimit,
  DumpFacts,
  DumpPlan,
  Version,
  KeepSubscripts,
  WholeProgram,
  Layout,
  Root,
  CudaPath,
  CacheDirectory,
  NoCache,
  Report,
  Sarif,
  Undecided,
  FatalWarnings,
  ExportFixes,
  Depfile,
  LineDirectives,
  Target,
  FullPaths,
};

// The leading `-` hands over file names in order, and the `:` silences getopt's own messages.
constexpr const char *shortOptions = "-:hiqOo:p:j:I:D:";
constexpr option longOptions[] = {
    {"help", no_argument, nullptr, 'h'},
    {"in-place", no_argument, nullptr, 'i'},
    {"quiet", no_argument, nullptr, 'q'},
    {"optimize", no_argument, nullptr, 'O'},
    {"diff", no_argument, nullptr, Diff},
    {"check", no_argument, nullptr, Check},
    {"compare", no_argument, nullptr, Compare},
    {"args", required_argument, nullptr, Arguments},
    {"time-limit", required_argument, nullptr, TimeLimit},
    {"dump-facts", no_argument, nullptr, DumpFacts},
    {"dump-plan", no_argument, nullptr, DumpPlan},
    {"version", no_argument, nullptr, Version},
    {"keep-subscripts", no_argument, nullptr, KeepSubscripts},
    {"whole-program", no_argument, nullptr, WholeProgram},
    {"layout", required_argument, nullptr, Layout},
    {"root", required_argument, nullptr, Root},
    {"cuda-path", required_argument, nullptr, CudaPath},
    {"cache-dir", required_argument, nullptr, CacheDirectory},
    {"no-cache", no_argument, nullptr, NoCache},
    {"report", required_argument, nullptr, Report},
    {"undecided", no_argument, nullptr, Undecided},
    {"fatal-warnings", no_argument, nullptr, FatalWarnings},
    {"sarif", required_argument, nullptr, Sarif},
    {"export-fixes", required_argument, nullptr, ExportFixes},
    {"depfile", required_argument, nullptr, Depfile},
    {"line-directives", no_argument, nullptr, LineDirectives},
    {"target", required_argument, nullptr, Target},
    {"full-paths", no_argument, nullptr, FullPaths},
    {},
};

llvm::Error usageError(const llvm::Twine &message) {
  return llvm::createStringError(message + " (see --help)");
}

llvm::Error setMode(Options &options, Mode mode) {
  if (options.mode != Mode::Print && options.mode != mode)
    return usageError("give only one of -i, -o, --diff, --check and --compare");
  options.mode = mode;
  return llvm::Error::success();
}

/// As a shell splits words, but nothing is expanded.
std::vector<std::string> wordsOf(llvm::StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

llvm::Error apply(Options &options, int code, llvm::StringRef value) {
  switch (code) {
  case 1:
    options.files.push_back(value.str());
    break;
  case 'i':
    return setMode(options, Mode::InPlace);
  case 'o':
    options.mirrorDirectory = value;
    return setMode(options, Mode::Mirror);
  case Diff:
    return setMode(options, Mode::Diff);
  case Check:
    return setMode(options, Mode::Check);
  case Compare:
    return setMode(options, Mode::Compare);
  case Arguments:
    options.programArguments = wordsOf(value);
    break;
  case TimeLimit:
    if (value.getAsInteger(10, options.timeLimit.emplace()) || options.timeLimit == 0U)
      return usageError("--time-limit takes a positive number of seconds, not '" + value + "'");
    break;
  case DumpFacts:
    return setMode(options, Mode::DumpFacts);
  case DumpPlan:
    return setMode(options, Mode::DumpPlan);
  case 'I':
  case 'D':
    options.compilerFlags.push_back(std::string{'-', static_cast<char>(code)} + value.str());
    break;
  case 'j':
    if (value.getAsInteger(10, options.jobs) || options.jobs == 0)
      return usageError("-j takes a positive number, not '" + value + "'");
    break;
  case Layout:
    if (value != "auto" && value != "row-major")
      return usageError("--layout is 'auto' or 'row-major', not '" + value + "'");
    options.rewrite.rowMajorOnly = value == "row-major";
    break;
  case 'O':
    options.rewrite.optimizes = true;
    break;
  case KeepSubscripts:
    options.rewrite.keepSubscripts = true;
    break;
  case WholeProgram:
    options.rewrite.wholeProgram = true;
    break;
  case 'p':
    options.database = value;
    break;
  case Root:
    options.root = value;
    break;
  case CudaPath:
    options.cudaPath = value;
    break;
  case CacheDirectory:
    options.cacheDirectory = value;
    break;
  case NoCache:
    options.useCache = false;
    break;
  case Report:
    options.report = value;
    break;
  case Undecided:
    options.listsUndecided = true;
    break;
  case FatalWarnings:
    options.hasFatalWarnings = true;
    break;
  case Sarif:
    options.sarif = value;
    break;
  case ExportFixes:
    options.fixes = value;
    break;
  case Depfile:
    options.depfile = value;
    break;
  case LineDirectives:
    options.lineDirectives = true;
    break;
  case Target:
    options.targets.push_back(value.str());
    break;
  case FullPaths:
    options.fullPaths = true;
    break;
  case 'q':
    options.quiet = true;
    break;
  default:
    llvm_unreachable("an option in the table has no case");
  }
  return llvm::Error::success();
}

llvm::Error checkCombination(const Options &options) {
  if (options.files.empty() && options.database.empty())
    return usageError("no input files");
  if (!options.depfile.empty() && options.mode != Mode::Mirror)
    return usageError("--depfile needs -o, whose files it describes");
  if (options.fullPaths && options.mode != Mode::Mirror)
    return usageError("--full-paths needs -o");
  if (!options.targets.empty() && options.database.empty())
    return usageError("--target needs -p");
  if (!options.report.empty() && options.mode == Mode::Check)
    return usageError("--report describes a rewrite, and --check makes none");
  if ((!options.sarif.empty() || !options.fixes.empty()) && options.mode != Mode::Check)
    return usageError("--sarif and --export-fixes need --check");
  if (options.listsUndecided && options.mode != Mode::Check)
    return usageError("--undecided needs --check");
  if (options.programArguments && options.mode != Mode::Check && options.mode != Mode::Compare)
    return usageError("--args needs --check or --compare");
  if (options.timeLimit && options.mode != Mode::Compare)
    return usageError("--time-limit needs --compare");
  if (!options.database.empty() && options.mode == Mode::Compare)
    return usageError("a compilation database does not say how to link, so give --compare the "
                      "files and the flags in place of -p");
  if (options.lineDirectives && options.mode != Mode::Mirror && options.mode != Mode::Print)
    return usageError("--line-directives is for copies, from -o or on stdout");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> words) {
  std::vector<std::string> storage = {"flatten-rewrite"};
  llvm::append_range(storage, words);
  std::vector<char *> arguments;
  arguments.reserve(storage.size());
  for (std::string &word : storage)
    arguments.push_back(word.data());

  Options options;
  optind = 0; // Starts getopt afresh.
  while (true) {
    const int position = std::max(optind, 1);
    const int code = getopt_long(static_cast<int>(arguments.size()), arguments.data(), shortOptions,
                                 longOptions, nullptr);
    if (code == -1)
      break;
    if (code == 'h' || code == Version)
      return Options{.mode = code == 'h' ? Mode::Help : Mode::Version};
    const std::string &word = storage[position];
    if (code == '?')
      return usageError("unknown option '" + word + "'; the compiler's flags go after '--'");
    if (code == ':' || (code != 1 && code != Arguments && optarg && *optarg == '\0'))
      return usageError("the option '" + word + "' needs a value");
    if (llvm::Error error = apply(options, code, optarg ? optarg : ""))
      return error;
  }
  llvm::append_range(options.compilerFlags, llvm::drop_begin(storage, optind));
  if (llvm::Error error = checkCombination(options))
    return error;
  return options;
}

std::string_view helpText() {
  return R"(Rewrites the arrays of pointers in a CUDA program (float **, float ***, ...) into
pitched blocks with bulk copies, and finds indexing faults.

Usage: flatten-rewrite FILE... [options] [-- nvcc or clang flags]

Examples:
  flatten-rewrite --diff add.cu                   see what would change
  flatten-rewrite add.cu > flat.cu                rewrite one file into another, then:
      nvcc -I$PREFIX/include flat.cu -L$PREFIX/lib -lflatten
  flatten-rewrite -i src/*.cu -- -Iinclude -DN=4  rewrite a program and its headers in place
  flatten-rewrite -p build -o flat                rewrite a CMake project into flat/
  flatten-rewrite --check add.cu                  look for indexing faults
  flatten-rewrite --compare add.cu --args="512"   build, run and time both versions

Name all the files of a program together: a type changes only if every use is in sight.

Output (without one of the first five, the rewritten file goes to stdout):
  -i, --in-place      replace the files, headers included
  -o DIR              write a mirror of the inputs and their headers under DIR
  --diff              print a unified diff
  --check             report faults, and rewrite nothing
  --compare           build and run both versions, and compare their output and time
  --args="WORD..."    with --check or --compare: the program's arguments
  --time-limit=N      with --compare: the seconds that one run may take (default: 60)
  --report=FILE       write each array's outcome as JSON
  --undecided         with --check: list each place that was not decided, and why
  --sarif=FILE        with --check: write the faults as SARIF, for code scanning
  --export-fixes=FILE with --check: write the suggested fixes for clang-apply-replacements
  --line-directives   add #line, so that errors and debuggers point at the originals
  --full-paths        with -o: copy all that was read, each file to DIR/its/absolute/path
  --fatal-warnings    with --depfile: fail the build on an indexing fault too
  --depfile=FILE      with -o: write what the mirror depends on, for Make or Ninja
  -q, --quiet         print only warnings and errors

Rewriting:
  -O, --optimize      write generated source for this build alone: also put off waits,
                      replay launches, and tune each kernel's strides and threads
  --keep-subscripts   leave a[i][j] as it is written; it runs just as fast
  --layout=row-major  never store an array transposed on the device (default: auto)
  --whole-program     trust that no code but the inputs calls their functions

Input:
  -p DIR              take files and flags from DIR/compile_commands.json
  --target=NAME       with -p: only the files of this CMake target; may be repeated
  -I DIR, -D NAME     as for the compiler; all its other flags go after --
  --root=DIR          edit only files under DIR (default: the working directory
                      if it holds the inputs, else the deepest one that does)
  --cuda-path=DIR     the CUDA toolkit (default: that of nvcc)
  -j N                parse N files at a time (default: one for each core)
  --cache-dir=DIR     where precompiled headers are kept (default: ~/.cache/flatten-rewrite)
  --no-cache          keep none

  -h, --help          print this text
  --version           print the version

Exit status: 0 done; 1 the program has a fault that remains, or --compare found a
difference; 2 bad usage, input that does not compile, or a comparison that cannot be made.
)";
}

} // namespace flatten

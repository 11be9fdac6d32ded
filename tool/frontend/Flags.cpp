#include "frontend/Flags.h"

#include "frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

#include <map>

using llvm::StringRef;

namespace flatten {
namespace {

enum class Meaning : std::uint8_t {
  Define,
  Undefine,
  Path,
  ForcedInclude,
  Standard,
  Language,
  HostFlags,
  OptionsFile,
  DefaultStream,
  Architecture,
  MostRegisters,
  AssemblerFlags,
  Nothing,
};

/// An option that takes a value: `-name value`, `-name=value`, and `-Nvalue` if it has one letter.
struct Option {
  StringRef name;
  StringRef longName;
  Meaning meaning;
};

constexpr Option options[] = {
    {"-D", "--define-macro", Meaning::Define},
    {"-U", "--undefine-macro", Meaning::Undefine},
    {"-I", "--include-path", Meaning::Path},
    {"-isystem", "--system-include", Meaning::Path},
    {"-iquote", "", Meaning::Path},
    {"-idirafter", "", Meaning::Path},
    {"-include", "--pre-include", Meaning::ForcedInclude},
    {"-std", "--std", Meaning::Standard},
    {"-x", "--x", Meaning::Language},
    {"-Xcompiler", "--compiler-options", Meaning::HostFlags},
    {"-optf", "--options-file", Meaning::OptionsFile},
    {"-default-stream", "--default-stream", Meaning::DefaultStream},
    {"-arch", "--gpu-architecture", Meaning::Architecture},
    {"-gencode", "--generate-code", Meaning::Architecture},
    {"-maxrregcount", "--maxrregcount", Meaning::MostRegisters},
    {"-Xptxas", "--ptxas-options", Meaning::AssemblerFlags},
    // The value of each of these could be mistaken for a flag: `-Xlinker -O3`.
    {"-Xlinker", "--linker-options", Meaning::Nothing},
    {"-Xnvlink", "--nvlink-options", Meaning::Nothing},
    {"-Xarchive", "--archive-options", Meaning::Nothing},
    {"-Xfatbin", "--fatbin-options", Meaning::Nothing},
    {"-Xcudafe", "-Xcicc", Meaning::Nothing},
    {"-Xclang", "-mllvm", Meaning::Nothing},
};

/// Flags without a value that change what the code means, and Clang's way to say each.
constexpr std::pair<StringRef, StringRef> switches[] = {
    {"-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"-rdc=true", "-D__CUDACC_RDC__"},
    {"-relocatable-device-code=true", "-D__CUDACC_RDC__"},
    {"-dc", "-D__CUDACC_RDC__"},
    {"-device-c", "-D__CUDACC_RDC__"},
    {"-G", "-D__CUDACC_DEBUG__"},
    {"-device-debug", "-D__CUDACC_DEBUG__"},
    // The pragmas stay unparsed, so that the code under them is plain statements.
    {"-fopenmp", "-D_OPENMP=201511"},
    {"-qopenmp", "-D_OPENMP=201511"},
    {"-fiopenmp", "-D_OPENMP=201511"},
    {"-pthread", "-pthread"},
    {"-ansi", "-ansi"},
    {"-fsigned-char", "-fsigned-char"},
    {"-funsigned-char", "-funsigned-char"},
    {"-fshort-enums", "-fshort-enums"},
    {"-fms-extensions", "-fms-extensions"},
    {"-fno-exceptions", "-fno-exceptions"},
    {"-fno-rtti", "-fno-rtti"},
};

/// That of CUDA 13's nvcc.
constexpr unsigned defaultArchitecture = 75;

/// Options files and -Xcompiler may hold each other, and a file may name itself.
constexpr unsigned mostNestedLists = 10000;

/// nvcc reads `-DA,B` as two macros; a comma in quotes or brackets, or after `\`, is text.
std::vector<std::string> splitAtCommas(StringRef list) {
  std::vector<std::string> items(1);
  int depth = 0;
  bool isQuoted = false;
  for (; !list.empty(); list = list.drop_front()) {
    if (list.starts_with("\\,")) {
      items.back() += ',';
      list = list.drop_front();
      continue;
    }
    isQuoted ^= list.front() == '"';
    if (!isQuoted)
      depth += static_cast<int>(StringRef("({[<").contains(list.front())) -
               static_cast<int>(StringRef(")}]>").contains(list.front()));
    if (list.front() == ',' && depth <= 0 && !isQuoted)
      items.emplace_back();
    else
      items.back() += list.front();
  }
  std::erase(items, "");
  return items;
}

class Translator {
public:
  explicit Translator(const Unit &unit)
      : unit(unit), unread(unit.flags.rbegin(), unit.flags.rend()) {
    result.language = languageOf(unit.path).value_or(Language::Cuda);
  }

  llvm::Expected<ClangFlags> run() {
    while (!unread.empty())
      if (llvm::Error error = read(take()))
        return error;
    // One list of flags may serve C and C++ files.
    const bool isC = result.language == Language::C;
    if (const std::string &standard = isC ? cStandard : cxxStandard; !standard.empty())
      result.flags.push_back("-std=" + standard);
    if (result.language == Language::Cuda)
      defineArchitectures();
    return std::move(result);
  }

private:
  void defineArchitectures() {
    for (const auto &[number, suffix] : architectures)
      result.architectures.push_back(std::to_string(number) + suffix);
    if (architectures.empty())
      architectures[defaultArchitecture];
    std::vector<std::string> numbers;
    for (const unsigned number : llvm::make_first_range(architectures))
      numbers.push_back(std::to_string(number * 10));
    result.flags.push_back("-D__CUDA_ARCH_LIST__=" + llvm::join(numbers, ","));

    const auto &[number, suffix] = *architectures.rbegin();
    result.deviceMacros = {"-D__CUDA_ARCH__=" + numbers.back()};
    if (!suffix.empty())
      result.deviceMacros.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + numbers.back());
    if (suffix == "a") {
      result.deviceMacros.push_back("-D__CUDA_ARCH_SPECIFIC__=" + numbers.back());
      result.deviceMacros.push_back("-D__CUDA_ARCH_FEAT_SM" + std::to_string(number) + "_ALL");
    }
  }

  std::string take() {
    std::string word = std::move(unread.back());
    unread.pop_back();
    return word;
  }

  llvm::Error read(StringRef word) {
    if (word.consume_front("@"))
      return apply({.meaning = Meaning::OptionsFile}, word);
    for (const Option &option : options) {
      if (word == option.name || (word == option.longName && !word.empty())) {
        if (unread.empty())
          return llvm::createStringError("the flag '" + word + "' needs a value");
        return apply(option, take());
      }
      StringRef value = word;
      const bool isJoined = option.name.size() == 2 || option.meaning == Meaning::Path;
      if (value.consume_front((option.name + "=").str()) ||
          (!option.longName.empty() && value.consume_front((option.longName + "=").str())) ||
          (isJoined && value.consume_front(option.name)))
        return apply(option, value);
    }
    readSwitch(word.starts_with("--") ? word.drop_front() : word);
    return llvm::Error::success();
  }

  void readSwitch(StringRef word) {
    for (const auto &[name, translation] : switches)
      if (word == name)
        result.flags.push_back(translation.str());
    if (word == "-use_fast_math")
      result.deviceFlags.push_back(word.str());
    if ((word == "-rdc" || word == "-relocatable-device-code") && !unread.empty())
      unread.back().insert(0, "-rdc=");
    // These decide which vector intrinsics exist.
    if (word.starts_with("-march=") || word.starts_with("-mavx") || word.starts_with("-msse") ||
        word == "-mfma" || word.starts_with("-sysroot="))
      result.flags.push_back(word.starts_with("-m") ? word.str() : "-" + word.str());
  }

  llvm::Error apply(const Option &option, StringRef list) {
    std::vector<std::string> nested;
    for (const std::string &value :
         unit.hasCommaLists ? splitAtCommas(list) : std::vector{list.str()}) {
      if (option.meaning == Meaning::HostFlags) {
        split(value, nested);
      } else if (option.meaning == Meaning::OptionsFile) {
        const auto file = llvm::MemoryBuffer::getFile(resolve(unit.directory, value));
        if (!file)
          return llvm::createStringError("cannot read the options file '" + value +
                                         "': " + file.getError().message());
        split((*file)->getBuffer(), nested);
      } else {
        record(option, value);
      }
    }
    if (!nested.empty() && ++nestedLists > mostNestedLists)
      return llvm::createStringError("the options file '" + list + "' includes itself");
    unread.insert(unread.end(), nested.rbegin(), nested.rend());
    return llvm::Error::success();
  }

  static void split(StringRef line, std::vector<std::string> &words) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char *> tokens;
    llvm::cl::TokenizeGNUCommandLine(line, saver, tokens);
    words.insert(words.end(), tokens.begin(), tokens.end());
  }

  void record(const Option &option, StringRef value) {
    switch (option.meaning) {
    case Meaning::Define:
    case Meaning::Undefine:
      result.flags.push_back((option.name + value).str());
      break;
    case Meaning::Path:
      addIncludePath(option.name, resolve(unit.directory, value));
      break;
    case Meaning::ForcedInclude:
      result.forcedIncludes.push_back(value.str());
      break;
    case Meaning::Standard:
      (value.contains("++") ? cxxStandard : cStandard) = value;
      break;
    case Meaning::Language:
      if (value == "c" || value == "c++" || value.starts_with("cu"))
        result.language = value == "c"     ? Language::C
                          : value == "c++" ? Language::Cxx
                                           : Language::Cuda;
      break;
    case Meaning::DefaultStream:
      if (value == "per-thread")
        result.flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Meaning::Architecture:
      addArchitecture(value);
      break;
    case Meaning::MostRegisters:
      if (unsigned count = 0; !value.getAsInteger(10, count) && count != 0)
        result.mostRegisters = count;
      break;
    case Meaning::AssemblerFlags:
      result.deviceFlags.push_back(("-Xptxas=" + value).str());
      if (value.ltrim('-').starts_with("maxrregcount"))
        record({.meaning = Meaning::MostRegisters}, value.drop_until(llvm::isDigit));
      break;
    default:
      break;
    }
  }

  /// `sm_90a` or `arch=compute_80`
  void addArchitecture(StringRef value) {
    StringRef rest = value.split('_').second;
    unsigned number = 0;
    if (!value.starts_with("code=") && !rest.consumeInteger(10, number))
      architectures[number] = rest.take_while(llvm::isAlpha);
  }

  /// Projects name the toolkit and the system with -I, but those headers are not theirs.
  void addIncludePath(StringRef flag, const std::string &directory) {
    if (llvm::is_contained({"/usr/include", "/usr/local/include"}, realPath(directory)))
      return;
    const bool isToolkit = llvm::sys::fs::exists(directory + "/cuda_runtime_api.h");
    result.flags.push_back((isToolkit ? "-isystem" : flag.str()) + directory);
  }

  const Unit &unit;
  std::vector<std::string> unread; ///< The next word is the last.
  unsigned nestedLists = 0;
  std::string cStandard;
  std::string cxxStandard;
  std::map<unsigned, std::string> architectures; ///< Each with its suffix.
  ClangFlags result;
};

} // namespace

std::optional<Language> languageOf(StringRef path) {
  const StringRef extension = llvm::sys::path::extension(path);
  if (extension == ".cu")
    return Language::Cuda;
  if (extension == ".c")
    return Language::C;
  if (llvm::is_contained({".cpp", ".cc", ".cxx", ".c++", ".C"}, extension))
    return Language::Cxx;
  return std::nullopt;
}

ClangFlags ClangFlags::forDevice() const {
  ClangFlags device = *this;
  llvm::append_range(device.flags, deviceMacros);
  return device;
}

llvm::Expected<ClangFlags> translateFlags(const Unit &unit) { return Translator(unit).run(); }

} // namespace flatten

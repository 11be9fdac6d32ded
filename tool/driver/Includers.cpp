#include "driver/Includers.h"

#include "driver/Process.h"
#include "frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace flatten {
namespace {

/// The root may be a home directory.
constexpr unsigned mostEntries = 100000;
constexpr std::size_t mostNamed = 3;

/// The sources and headers under the root, without hidden folders and CMake's build folders.
std::vector<std::string> sourcesUnder(const std::string &root) {
  std::vector<std::string> sources;
  std::error_code error;
  unsigned entries = 0;
  for (fs::recursive_directory_iterator entry(root, error, /*follow_symlinks=*/false), end;
       entry != end && ++entries <= mostEntries; entry.increment(error)) {
    const std::string &name = entry->path();
    if (entry->type() == fs::file_type::directory_file) {
      if (path::filename(name).starts_with(".") || fs::exists(name + "/CMakeCache.txt"))
        entry.no_push();
    } else if (entry->type() == fs::file_type::regular_file &&
               (languageOf(name) ||
                llvm::is_contained({".h", ".cuh", ".hpp", ".hh", ".hxx", ".inl"},
                                   path::extension(name)))) {
      sources.push_back(name);
    }
  }
  llvm::sort(sources);
  return sources;
}

std::vector<std::string> includesOf(const std::string &source) {
  static const llvm::Regex directive("^[ \t]*#[ \t]*include[ \t]*[\"<]([^\">]+)[\">]");
  std::vector<std::string> names;
  const std::string text = readFile(source).value_or("");
  for (const StringRef line : llvm::split(text, '\n'))
    if (llvm::SmallVector<StringRef> parts;
        line.contains("include") && directive.match(line, &parts))
      names.push_back(parts[1].str());
  return names;
}

/// Its flags are not known: a name that is not beside it may be found through any folder.
bool mayName(const std::string &source, const std::string &name, const std::string &header) {
  const std::string beside = resolve(path::parent_path(source), name);
  return fs::exists(beside) ? realPath(beside) == header : header.ends_with("/" + name);
}

} // namespace

std::vector<Diagnostic> findOtherIncluders(const Inputs &inputs,
                                           llvm::ArrayRef<ParsedProgram> programs,
                                           const NewTexts &texts) {
  if (llvm::all_of(llvm::make_first_range(texts), [](auto *file) { return file->isInput; }))
    return {};
  std::set<std::string> read;
  for (const ParsedProgram &program : programs)
    for (const auto &file : program.facts.files)
      read.insert(file->path);
  std::map<std::string, std::vector<std::string>> includes;
  for (const std::string &source : sourcesUnder(inputs.root))
    includes[source] = includesOf(source);

  std::vector<Diagnostic> warnings;
  for (const SourceFile *header : llvm::make_first_range(texts)) {
    // Also by way of a header that the inputs read, and that does not change itself.
    std::vector<std::string> reached = {header->path};
    std::vector<std::string> others;
    for (std::size_t next = 0; next < reached.size(); ++next) // NOLINT(modernize-loop-convert)
      for (const auto &[source, names] : includes) {
        const auto leadsThere = [&](const std::string &name) {
          return path::filename(name) == path::filename(reached[next]) &&
                 mayName(source, name, reached[next]);
        };
        if (llvm::none_of(names, leadsThere) || llvm::is_contained(reached, source))
          continue;
        reached.push_back(source);
        if (!read.contains(source))
          others.push_back("'" + displayPath(source) + "'");
      }
    if (others.empty())
      continue;
    std::string list = llvm::join(llvm::ArrayRef(others).take_front(mostNamed), ", ");
    if (others.size() > mostNamed)
      list += " and " + std::to_string(others.size() - mostNamed) + " more";
    warnings.push_back(
        {Diagnostic::Level::Warning,
         "other-includer",
         {header, 0, 0},
         "this header has changed, and files that were not given include it: " + list +
             "; undo the change and name them too, or check that they build"});
  }
  return warnings;
}

} // namespace flatten

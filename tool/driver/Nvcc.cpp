#include "driver/Nvcc.h"

#include "driver/LineDirectives.h"
#include "driver/Process.h"
#include "frontend/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace flatten {

std::optional<std::string> findNvcc(const Toolchain &toolchain) {
  const std::string named = llvm::sys::Process::GetEnv("CUDACXX").value_or("");
  // The headers are in include/, or in targets/x86_64-linux/include/.
  const std::string near = toolchain.cudaInclude + "/../bin";
  const std::string far = toolchain.cudaInclude + "/../../../bin";
  const auto found = named.empty() ? llvm::sys::findProgramByName("nvcc", {near, far})
                                   : llvm::sys::findProgramByName(named);
  if (!found || !llvm::sys::fs::can_execute(*found))
    return std::nullopt;
  return realPath(llvm::sys::path::parent_path(*found)) + "/" +
         llvm::sys::path::filename(*found).str();
}

llvm::Expected<SourceCopy> SourceCopy::write(std::string folder, const Frontend &frontend,
                                             const NewTexts &texts) {
  std::map<std::string, const SourceFile *> files;
  for (const UnitSummary &unit : frontend.summaries())
    for (const auto &[file, name] : unit.files)
      files[file->path] = files[name] = file;
  for (const auto &[name, file] : files) {
    const auto changed = texts.find(file);
    auto text = withLineDirectives(file->path, file->text,
                                   changed == texts.end() ? file->text : changed->second);
    if (!text)
      return text.takeError();
    if (llvm::Error error = writeFile(folder + name, *text))
      return error;
  }
  return SourceCopy(std::move(folder));
}

std::string SourceCopy::pathOf(const Unit &unit) const {
  return pathOf(resolve(unit.directory, unit.path));
}

std::string SourceCopy::pathOf(const std::string &path) const {
  for (const std::string &name : {path, realPath(path)})
    if (llvm::sys::fs::exists(folder + name))
      return folder + name;
  return path;
}

std::vector<std::string> SourceCopy::includeFlags(const Unit &unit, const ClangFlags &flags) const {
  const auto forHost = [&](const std::string &flag) {
    return unit.hasCommaLists ? "-Xcompiler=\"" + flag + '"' : flag;
  };
  std::vector<std::string> result;
  for (llvm::StringRef flag : flags.flags)
    if (flag.consume_front("-I"))
      result.push_back("-I" + pathOf(flag.str()));
    else if (flag.consume_front("-iquote"))
      result.push_back(forHost("-iquote" + pathOf(flag.str())));
    else if (flag.consume_front("-isystem") && pathOf(flag.str()) != flag)
      result.insert(result.end(), {"-isystem", pathOf(flag.str())});
  // For what only an inactive branch includes, which has no copy.
  const std::string path = resolve(unit.directory, unit.path);
  result.push_back(forHost("-idirafter" + llvm::sys::path::parent_path(path).str()));
  return result;
}

} // namespace flatten

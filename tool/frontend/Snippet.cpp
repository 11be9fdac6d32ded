#include "frontend/Snippet.h"

#include "frontend/Frontend.h"

namespace flatten {
namespace {

constexpr llvm::StringLiteral root = "/snippet";

} // namespace

Program parseSnippet(const std::string &code) { return parseSnippets({{"input.cu", code}}); }

Frontend snippetFrontend(const std::map<std::string, std::string> &files,
                         const std::vector<std::string> &flags) {
  const llvm::ExitOnError check("snippet: ");
  FrontendOptions options{.toolchain = check(findToolchain("", FLATTEN_BUILD_DIRECTORY "/include")),
                          .root = root.str(),
                          .preambles = makePreambleCache(FLATTEN_BUILD_DIRECTORY "/preambles")};
  std::vector<Unit> units;
  for (const auto &[name, text] : files) {
    const std::string path = options.root + "/" + name;
    options.virtualFiles[path] = text;
    if (!name.ends_with("h"))
      units.push_back({path, "/", flags});
  }
  return {std::move(units), std::move(options)};
}

Program parseSnippets(const std::map<std::string, std::string> &files,
                      const std::vector<std::string> &flags) {
  Program program = llvm::ExitOnError("snippet: ")(snippetFrontend(files, flags).parse());
  for (const auto &file : program.files)
    file->displayName = file->path.substr(file->isEditable ? root.size() + 1 : 0);
  return program;
}

} // namespace flatten

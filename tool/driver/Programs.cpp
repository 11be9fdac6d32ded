#include "driver/Programs.h"

#include "driver/LineWidths.h"
#include "driver/Ptxas.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

namespace flatten {
namespace {

bool holdsMain(const UnitSummary &summary) { return summary.defined.contains("main"); }

std::size_t commonPrefixLength(const std::string &first, const std::string &second) {
  return std::ranges::mismatch(first, second).in1 - first.begin();
}

/// The paths of the shared files on whose new text the programs disagree.
std::set<std::string> contestedFiles(llvm::ArrayRef<ParsedProgram> programs,
                                     llvm::ArrayRef<RewriteResult> results) {
  std::map<std::string, std::string_view> wanted;
  std::set<std::string> contested;
  for (const auto &[program, result] : llvm::zip(programs, results))
    for (const auto &file : program.facts.files) {
      const auto changed = result.texts.find(file.get());
      const std::string_view text = changed == result.texts.end() ? file->text : changed->second;
      if (wanted.try_emplace(file->path, text).first->second != text && file->isEditable)
        contested.insert(file->path);
    }
  return contested;
}

bool predatesCxx14(const ClangFlags &flags) {
  return llvm::any_of(flags.flags, [](llvm::StringRef flag) {
    return flag.starts_with("-std=") &&
           llvm::is_contained({"98", "03", "0x", "11"}, flag.split("++").second);
  });
}

/// The options, with what the program's flags say about its build.
RewriteOptions optionsFor(const Frontend &frontend, RewriteOptions options) {
  options.compiler = deviceCompilerOf(frontend);
  for (const auto &[flags, summary] : llvm::zip(frontend.flags(), frontend.summaries()))
    if (predatesCxx14(flags))
      for (const SourceFile *file : llvm::make_first_range(summary.files))
        options.filesBeforeCxx14.insert(file->path);
  return options;
}

} // namespace

std::vector<std::vector<std::size_t>> splitIntoPrograms(llvm::ArrayRef<Unit> units,
                                                        llvm::ArrayRef<UnitSummary> summaries) {
  llvm::StringMap<std::vector<std::size_t>> definers;
  for (std::size_t index = 0; index < units.size(); ++index)
    if (!holdsMain(summaries[index]))
      for (const std::string &symbol : summaries[index].defined)
        definers[symbol].push_back(index);

  std::vector<std::vector<std::size_t>> programs;
  std::vector<bool> isReached(units.size());
  for (std::size_t main = 0; main < units.size(); ++main) {
    if (!holdsMain(summaries[main]))
      continue;
    llvm::SetVector<std::size_t> members;
    std::set<std::string> defined;
    const auto add = [&](std::size_t index) {
      members.insert(index);
      defined.insert(summaries[index].defined.begin(), summaries[index].defined.end());
      isReached[index] = true;
    };
    add(main);
    for (std::size_t index = 0; index < units.size(); ++index)
      if (!units[main].target.empty() && units[index].target == units[main].target)
        add(index);

    // Of several definitions, the nearest in the tree is the likeliest.
    const auto nearness = [&](std::size_t index) {
      return commonPrefixLength(units[index].path, units[main].path);
    };
    for (std::size_t next = 0; next < members.size(); ++next) // NOLINT(modernize-loop-convert)
      for (const std::string &symbol : summaries[members[next]].needed)
        if (!defined.contains(symbol) && definers.contains(symbol))
          add(std::ranges::max(definers[symbol], {}, nearness));
    llvm::sort(programs.emplace_back(members.begin(), members.end()));
  }

  std::vector<std::size_t> rest;
  for (std::size_t index = 0; index < units.size(); ++index)
    if (!isReached[index])
      rest.push_back(index);
  if (!rest.empty())
    programs.push_back(std::move(rest));
  return programs;
}

llvm::Expected<std::vector<ParsedProgram>> parsePrograms(const std::vector<Unit> &units,
                                                         const FrontendOptions &options) {
  std::vector<ParsedProgram> programs;
  const auto parse = [&](std::vector<Unit> members) {
    ParsedProgram &program = programs.emplace_back(ParsedProgram{{std::move(members), options}});
    return program.frontend.parse().moveInto(program.facts);
  };
  if (llvm::Error error = parse(units))
    return error;
  if (llvm::count_if(programs.front().frontend.summaries(), holdsMain) <= 1)
    return programs;

  const auto split = splitIntoPrograms(units, programs.front().frontend.summaries());
  programs.clear();
  for (const std::vector<std::size_t> &indices : split) {
    std::vector<Unit> members;
    members.reserve(indices.size());
    for (const std::size_t index : indices)
      members.push_back(units[index]);
    if (llvm::Error error = parse(std::move(members)))
      return error;
  }
  return programs;
}

Reparser reparserOf(const ParsedProgram &program) {
  return [&](const NewTexts &texts) { return program.frontend.reparse(program.facts, texts); };
}

RewriteResult rewritePrograms(std::vector<ParsedProgram> &programs, const RewriteOptions &options) {
  const auto rewriteOne = [&](const ParsedProgram &program) {
    return rewrite(
        program.facts, optionsFor(program.frontend, options),
        [&](const NewTexts &texts) { return program.frontend.verify(texts); }, reparserOf(program));
  };
  std::vector<RewriteResult> results;
  llvm::append_range(results, llvm::map_range(programs, rewriteOne));

  RewriteResult all;
  for (auto contested = contestedFiles(programs, results); !contested.empty();
       contested = contestedFiles(programs, results))
    for (auto [program, result] : llvm::zip(programs, results)) {
      bool isAffected = false;
      for (const auto &file : program.facts.files)
        if (contested.contains(file->path)) {
          isAffected = true;
          file->isEditable = false;
          file->isContested = true;
          all.diagnostics.push_back(
              {.name = "shared-file",
               .where = {file.get(), 0, 0},
               .message =
                   "this file is kept as it is, because the programs that share it need "
                   "different rewrites; rewrite each program into a mirror of its own (-o)"});
        }
      if (isAffected)
        result = rewriteOne(program);
    }

  std::set<std::string> changed;
  std::set<std::tuple<std::string, unsigned, std::string, std::string>> reported;
  for (RewriteResult &result : results) {
    for (auto &[file, text] : result.texts)
      if (text != file->text && changed.insert(file->path).second)
        all.texts[file] = options.optimizes ? text : withinWidthOf(*file, text);
    for (const ArrayReport &array : result.arrays)
      if (programs.size() == 1 || !array.where ||
          reported.emplace(array.where.file->path, array.where.begin, array.space, array.outcome)
              .second)
        all.arrays.push_back(array);
    llvm::append_range(all.diagnostics, result.diagnostics);
    llvm::append_range(all.steps, result.steps);
    all.faultRemains |= result.faultRemains;
  }
  return all;
}

} // namespace flatten

#include "driver/Report.h"

#include "driver/Printer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace json = llvm::json;

namespace flatten {
namespace {

/// Raised when a key goes or changes its meaning; not when one is added.
constexpr int reportVersion = 1;

/// File names and quoted source may be in any encoding, and JSON may not.
std::string asUtf8(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

std::vector<std::string> changedFiles(const RewriteResult &result) {
  std::vector<std::string> names;
  names.reserve(result.texts.size());
  for (const auto &[file, text] : result.texts)
    names.push_back(asUtf8(file->displayName));
  llvm::sort(names);
  return names;
}

} // namespace

std::string reportOf(const RewriteResult &result) {
  json::Array arrays;
  for (const ArrayReport &array : result.arrays) {
    json::Object entry{{"name", asUtf8(array.name)},
                       {"file", array.where ? asUtf8(array.where.file->displayName) : ""},
                       {"line", array.where ? array.where.line() : 0},
                       {"rank", array.rank},
                       {"space", array.space},
                       {"outcome", array.outcome},
                       {"reason", asUtf8(array.reason)}};
    if (!array.layout.empty())
      entry["layout"] = array.layout;
    arrays.push_back(std::move(entry));
  }
  json::Array steps;
  for (const optimize::Step &step : result.steps)
    steps.push_back(json::Object{{"step", step.name},
                                 {"file", step.where ? asUtf8(step.where.file->displayName) : ""},
                                 {"line", step.where ? step.where.line() : 0},
                                 {"applied", step.isApplied},
                                 {"message", asUtf8(step.message)}});
  return llvm::formatv("{0:2}\n",
                       json::Value(json::Object{{"version", reportVersion},
                                                {"arrays", std::move(arrays)},
                                                {"steps", std::move(steps)},
                                                {"changed_files", changedFiles(result)},
                                                {"fault_remains", result.faultRemains}}));
}

std::string summaryOf(const RewriteResult &result, std::string_view verb) {
  const std::string fault = result.faultRemains ? "; a fault remains" : "";
  if (result.texts.empty())
    return "nothing changed: " +
           (result.arrays.empty() ? "no array of pointers to flatten"
                                  : counted(result.arrays.size(), "array") + " left as written") +
           fault;

  std::vector<std::string> tallies;
  for (const std::string outcome : {"pitched", "block", "packed", "unchanged"})
    if (const auto count = std::ranges::count(result.arrays, outcome, &ArrayReport::outcome))
      tallies.push_back(std::to_string(count) + " " + outcome);
  const std::vector<std::string> files = changedFiles(result);
  return llvm::formatv("{0} {1}; {2}: {3}{4}", verb,
                       files.size() == 1 ? files.front() : counted(files.size(), "file"),
                       counted(result.arrays.size(), "array"), llvm::join(tallies, ", "), fault);
}

} // namespace flatten

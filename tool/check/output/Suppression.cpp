#include "check/output/Suppression.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace flatten {
namespace {

/// A marker without a list silences everything.
bool silences(llvm::StringRef comment, llvm::StringRef marker, const std::string &name) {
  const std::size_t position = comment.find(marker);
  if (position == llvm::StringRef::npos)
    return false;
  llvm::StringRef rest = comment.drop_front(position + marker.size());
  if (!rest.consume_front("("))
    return rest.empty() || !llvm::isAlnum(rest.front());
  return llvm::any_of(llvm::split(rest.split(')').first, ','), [&](llvm::StringRef entry) {
    entry = entry.trim();
    return entry.consume_back("*") ? name.starts_with(entry) : name == entry;
  });
}

} // namespace

bool isSuppressed(const Diagnostic &diagnostic) {
  const SourceFile *file = diagnostic.where.file;
  if (!file || diagnostic.level != Diagnostic::Level::Warning)
    return false;
  const unsigned line = diagnostic.where.line();
  const std::string name = "flatten-" + diagnostic.name;
  return llvm::any_of(file->tokens, [&](const Token &token) {
    if (token.kind != Token::Kind::Comment)
      return false;
    const Range comment{file, token.begin, token.end};
    return (comment.line() == line && silences(comment.text(), "NOLINT", name)) ||
           (comment.line() + 1 == line && silences(comment.text(), "NOLINTNEXTLINE", name));
  });
}

void removeSuppressed(std::vector<Diagnostic> &diagnostics) {
  std::erase_if(diagnostics, isSuppressed);
}

} // namespace flatten

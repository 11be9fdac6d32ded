#include "analysis/Visibility.h"

#include "facts/Tokens.h"
#include "facts/Tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace flatten::analysis {
namespace {

bool includesAfter(const Range &place) {
  return llvm::any_of(place.file->tokens, [&](const Token &token) {
    return token.inDirective && token.begin > place.begin &&
           Range{place.file, token.begin, token.end}.text() == "include";
  });
}

/// `TILE` under `-DTILE=16`: a macro that no file defines.
bool isFromCommandLine(const Node *constant, const Program &program) {
  if (!constant->is(Kind::Literal) || !constant->inMacro || tokensIn(constant->range).size() != 1 ||
      program.macros.contains(constant->range.text()))
    return false;
  // In `CHECK(launch(Tile))`, an enumerator or a template's parameter would look the same.
  for (const Node *outer = constant->parent; outer; outer = outer->parent)
    if (outer->inMacro && outer->location.begin != constant->range.begin)
      return false;
  return true;
}

/// Looks names up at the start of one function.
struct Lookup {
  const Decl *function;
  const Program &program;
  /// The function's file has read, by then, the headers that the name needs.
  bool hasHeaders;
  std::set<std::string_view> expanded;

  bool isAhead(const Range &definition) const {
    if (definition.file == function->where.file)
      return definition.begin < function->where.begin;
    return definition && hasHeaders && !definition.file->isInput;
  }

  bool finds(const Macro &macro) {
    const auto isSettled = [&](const std::vector<Range> &tokens) {
      // Two headers may give the name different values for different files.
      return isAhead(tokens.front()) && tokens.front().file == macro.definitions[0].front().file;
    };
    return llvm::all_of(macro.definitions, isSettled) &&
           llvm::all_of(macro.words, [&](const std::string &word) { return finds(word); });
  }

  bool finds(std::string_view name) {
    if (const auto macro = program.macros.find(name); macro != program.macros.end())
      return !expanded.insert(name).second || finds(macro->second);
    const Decl *found = nullptr;
    for (const Decl *variable : program.variables) {
      if (variable->name != name)
        continue;
      // A local, a member or a constant of a namespace could hide the one that is meant.
      if (variable->kind != Decl::Kind::Global || variable->qualifiedName != name ||
          (found && found->where != variable->where))
        return false;
      found = variable;
    }
    return found && isAhead(found->where);
  }
};

} // namespace

bool isName(const Range &token) {
  return llvm::isAlpha(token.text().front()) || token.text().front() == '_';
}

bool meansTheSameAt(const Decl *function, const Node *constant, const Program &program) {
  if (!constant->range || !function->where || holdsDirective(constant->range))
    return false;
  const bool sharesHeaders =
      constant->range.file == function->where.file && !includesAfter(function->where);
  if (isFromCommandLine(constant, program))
    return sharesHeaders;

  const std::vector<Range> body = tokensIn(function->body->location);
  return llvm::all_of(tokensIn(constant->range), [&](const Range &token) {
    const bool isUsedThere =
        llvm::any_of(body, [&](const Range &other) { return other.text() == token.text(); });
    return !isName(token) ||
           Lookup{function, program, sharesHeaders || isUsedThere, {}}.finds(token.text());
  });
}

} // namespace flatten::analysis

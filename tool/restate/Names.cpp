// Whether a helper's text means the same when it stands at a call.
#include "facts/Tokens.h"
#include "restate/Restatements.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace flatten::edit {
namespace {

/// With the words of the macros that it uses.
llvm::StringSet<> wordsOf(const Range &text, const Program &program) {
  std::set<std::string_view> words;
  for (const Range &token : tokensIn(text))
    if (llvm::isAlpha(token.text().front()) || token.text().front() == '_') {
      words.insert(token.text());
      analysis::addExpansion(token.text(), program, words);
    }
  return {llvm::from_range, words};
}

/// A word that no scope of the user's gives a meaning of its own.
bool isStandard(llvm::StringRef word) {
  return word.starts_with("cuda") || word.starts_with("__") ||
         llvm::is_contained(
             {"void",   "char",   "short",   "int",  "long",   "unsigned",    "float",
              "double", "size_t", "const",   "auto", "sizeof", "static_cast", "reinterpret_cast",
              "new",    "delete", "if",      "else", "do",     "while",       "return",
              "false",  "NULL",   "nullptr", "std",  "stderr", "EXIT_FAILURE"},
             word);
}

bool undefinesMacros(const SourceFile &file) {
  return llvm::any_of(file.tokens, [&](const Token &token) {
    return token.inDirective && Range{&file, token.begin, token.end}.text() == "undef";
  });
}

/// The variables in sight of the function's code.
llvm::StringSet<> variablesAround(const Decl *function) {
  llvm::StringSet<> names;
  for (; function; function = function->function) {
    walk(function->body, [&](const Node *node) {
      if (node->is(Kind::Declare))
        names.insert(node->decl->name);
    });
    for (const Decl *parameter : function->parameters)
      names.insert(parameter->name);
    if (function->record)
      for (const Decl *field : function->record->fields)
        names.insert(field->name);
  }
  return names;
}

/// The facts do not list types and enumerators, so any scope that could hold one counts.
bool mayDeclareTypes(const Decl *function, const Program &program) {
  const llvm::StringSet<> words = wordsOf(function->body->location, program);
  return function->qualifiedName != function->name || function->isInstantiation ||
         llvm::any_of(std::array{"enum", "typedef", "using", "struct", "class", "union"},
                      [&](const char *keyword) { return words.contains(keyword); });
}

} // namespace

bool keepsItsNames(const Node *call, const Decl *result, const Program &program) {
  const Decl *helper = call->decl;
  const Range &body = helper->body->range;
  if ((body.file != call->range.file && body.file->isInput) ||
      helper->qualifiedName != helper->name || undefinesMacros(*call->range.file) ||
      llvm::StringRef(body.text()).contains_insensitive("__func"))
    return false;
  const llvm::StringSet<> atCall = wordsOf(analysis::statementOf(call)->location, program);
  llvm::StringSet<> own = variablesAround(helper);
  if (helper->isInstantiation)
    own.insert(spelling(tokenBefore(tokenBefore(helper->declarators.back().whole))));
  llvm::StringSet<> named;
  const bool hidesSomething = findIn(helper->body, [&](const Node *node) {
    if (node->decl)
      named.insert(node->decl->name);
    const auto isSameName = [&](const Decl *parameter) {
      return parameter->name == node->decl->name;
    };
    return node->is(Kind::Declare) &&
           ((node->decl != result && atCall.contains(node->decl->name)) ||
            llvm::any_of(helper->parameters, isSameName));
  });
  const llvm::StringSet<> callers = variablesAround(call->function);
  const bool typesMayDiffer = mayDeclareTypes(call->function, program);
  return !hidesSomething && llvm::all_of(wordsOf(body, program).keys(), [&](llvm::StringRef word) {
    return own.contains(word) || program.macros.contains(std::string_view(word)) ||
           (!callers.contains(word) &&
            (!typesMayDiffer || named.contains(word) || isStandard(word)));
  });
}

} // namespace flatten::edit

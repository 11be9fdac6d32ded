// What code that this build skips may do with a family.
#include "analysis/Levels.h"
#include "facts/Tokens.h"
#include "plan/uses/Usage.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace flatten::plan {
namespace {

using Mention = Directives::Mention;

unsigned subscriptsAfter(Range word) {
  unsigned count = 0;
  for (Range token = tokenAfter(word); spelling(token) == "["; token = tokenAfter(token), ++count)
    for (int open = 1; open > 0;) {
      token = tokenAfter(token);
      if (!token)
        return count;
      open += static_cast<int>(token.text() == "[") - static_cast<int>(token.text() == "]");
    }
  return count;
}

/// The argument for the parameter in the call that starts with the word, if it is one word itself.
Range wordPassedFor(const Range &callee, const Decl *parameter) {
  auto left = llvm::find(parameter->function->parameters, parameter) -
              parameter->function->parameters.begin();
  Range token = tokenAfter(callee);
  if (spelling(token) != "(")
    return {};
  for (int depth = 1; left > 0 && depth > 0 && token;) {
    token = tokenAfter(token);
    depth += static_cast<int>(llvm::is_contained({"(", "[", "{"}, spelling(token))) -
             static_cast<int>(llvm::is_contained({")", "]", "}"}, spelling(token)));
    left -= static_cast<int>(depth == 1 && spelling(token) == ",");
  }
  const Range word = token && left == 0 ? tokenAfter(token) : Range();
  return word && llvm::is_contained({",", ")"}, spelling(tokenAfter(word))) ? word : Range();
}

/// Anything but taking rows by value may make the parameter a reference, which a call must allow.
bool isChangedInPlace(const Decl *parameter) {
  return llvm::any_of(parameter->uses, [](const Node *use) {
    return !nullTestOf(use) &&
           (!use->parent->is(Kind::Subscript) || accessOf(use->parent) != Access::Read);
  });
}

/// Whether the mention of a function is a call that passes one of the family's variables for the
/// parameter, and the function only uses the table that it gets.
bool passesFamily(const Mention &function, const Decl *parameter, const Family &family) {
  const Range argument = function.throughMacro ? Range() : wordPassedFor(function.word, parameter);
  return argument && !isChangedInPlace(parameter) &&
         llvm::any_of(family.slots, [&](const Decl *slot) {
           return slot->name == argument.text() && isInScope(argument, slot) &&
                  depthOf(slot->type) == depthOf(parameter->type);
         });
}

bool isPassedWithinFamily(const Mention &variable, const Decl *slot, const Family &family,
                          const Directives &directives) {
  return llvm::any_of(family.slots, [&](const Decl *parameter) {
    return parameter->kind == Decl::Kind::Parameter &&
           depthOf(parameter->type) == depthOf(slot->type) &&
           llvm::any_of(directives.mentionsOf(parameter->function), [&](const Mention &call) {
             return wordPassedFor(call.word, parameter) == variable.word &&
                    passesFamily(call, parameter, family);
           });
  });
}

} // namespace

std::vector<Families::Join> findInactivePassings(const Context &context) {
  const Program &program = context.program;
  const Directives &directives = context.directives;
  std::vector<const Decl *> tables;
  llvm::copy_if(program.variables, std::back_inserter(tables), [](const Decl *variable) {
    return variable->kind != Decl::Kind::Typedef && isTable(variable->type);
  });
  std::vector<Families::Join> joins;
  for (const Decl *parameter : tables) {
    if (parameter->kind != Decl::Kind::Parameter || !parameter->function->body ||
        isChangedInPlace(parameter))
      continue;
    for (const Mention &call : directives.mentionsOf(parameter->function))
      if (const Range argument = wordPassedFor(call.word, parameter))
        for (const Decl *variable : tables)
          if (variable->name == argument.text() &&
              depthOf(variable->type) == depthOf(parameter->type) &&
              elementOf(variable->type)->name == elementOf(parameter->type)->name &&
              isInScope(argument, variable))
            joins.emplace_back(parameter, variable);
  }
  return joins;
}

void checkInactiveUses(Reading &reading, const Directives &directives) {
  Usage &usage = reading.usage;
  const auto hold = [&](const Mention &mention) {
    usage.forbidViews(Reason::InactiveCode, mention.word);
    usage.isPermuted = usage.needsAlignment = usage.mustStayPageable = true;
    if (mention.nearAllocator)
      usage.forbidBoth(Reason::InactiveCode, mention.word);
  };
  for (const Decl *slot : reading.family->slots) {
    for (const Mention &mention : directives.mentionsOf(slot)) {
      const bool isElement = !mention.throughMacro && spelling(tokenBefore(mention.word)) != "&" &&
                             subscriptsAfter(mention.word) >= depthOf(slot->type);
      // What is written there is not known, so nothing is promised about aliases either.
      usage.writesThroughRows = usage.rowsOutliveUse = true;
      // The `const` twin of an `operator[]`, say, which would work on a view as well.
      const bool returnsRow = mention.inUnusedTemplate && !mention.throughMacro &&
                              !mention.nearAllocator &&
                              spelling(tokenBefore(mention.word)) == "return" &&
                              subscriptsAfter(mention.word) + 1 == depthOf(slot->type);
      usage.hasRowPointers |= returnsRow;
      // `T **raw() { return cells; }`, which no build calls.
      const bool returnsTable = !mention.mayBeCalled && !mention.throughMacro &&
                                spelling(tokenBefore(mention.word)) == "return" &&
                                spelling(tokenAfter(mention.word)) == ";";
      if (!isElement && !returnsRow && !returnsTable &&
          !isPassedWithinFamily(mention, slot, *reading.family, directives))
        hold(mention);
    }
    // Another call, or another definition, of a function whose signature would change.
    if (slot->kind == Decl::Kind::Parameter)
      for (const Mention &mention : directives.mentionsOf(slot->function))
        if (!passesFamily(mention, slot, *reading.family))
          hold(mention);
  }
}

} // namespace flatten::plan

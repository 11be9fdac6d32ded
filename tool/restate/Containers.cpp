// The plain table is never freed, which is right only because a view then takes its place.
#include "analysis/Levels.h"
#include "facts/Tokens.h"
#include "restate/Restatements.h"

namespace flatten::edit {

Restatement unwrapContainer(const Decl *variable, const analysis::Context &context) {
  const Node *declaration = variable ? context.values.declarationOf(variable) : nullptr;
  if (!declaration || variable->kind != Decl::Kind::Local || variable->isStaticLocal ||
      variable->type->kind != Type::Kind::Record || declaration->parent->children.size() != 1 ||
      !declaration->parent->range || declaration->inMacro)
    return {};
  const Node *value = declaration->children.empty() ? nullptr : declaration->value();
  const Node *made = value;
  while (made && made->is(Kind::Construct) && made->children.size() == 1)
    made = made->argument(0);
  if (made && !made->is(Operator::NewArray) && !calls(made, {"std::make_unique"}))
    made = nullptr;
  const Range statement = declaration->parent->range;
  const llvm::StringRef arguments = llvm::StringRef(statement.text()).split('<').second;
  std::string text;
  llvm::StringRef count;
  const auto hasEntries = [](const Node *initializer) {
    return initializer && findIn(initializer, [](const Node *node) {
             return node->isAny(Kind::Ref, Kind::Member, Kind::Call, Kind::New) ||
                    (node->is(Kind::Literal) && analysis::isArray(node->type));
           });
  };
  if (!commentsIn(statement).empty())
    return {};
  if (made && made->children.front()->range && !(made->is(Kind::New) && hasEntries((*made)[1])) &&
      !llvm::StringRef(variable->type->name).contains(',')) {
    const std::string entry = arguments.split('[').first.trim().str();
    text = entry + "*" + variable->name + " = new " + entry + "[" +
           std::string(made->children.front()->range.text()) + "]()";
  } else if (llvm::StringRef(variable->type->name).starts_with("std::array<") &&
             !hasEntries(value)) {
    count = arguments.split(',').second.split('>').first.trim();
    text = arguments.split(',').first.trim().str() + variable->name + "[" + count.str() + "] = {}";
  } else {
    return {};
  }

  const auto rangeOf = [&](llvm::StringRef part) {
    const auto begin = static_cast<unsigned>(part.data() - statement.file->text.data());
    return Range{statement.file, begin, begin + static_cast<unsigned>(part.size())};
  };
  Restatement result{{statement, text + (statement.text().ends_with(';') ? ";" : "")}};
  for (const Node *use : variable->uses) {
    const Node *user = use->parent;
    const llvm::StringRef method = llvm::StringRef(libraryName(user)).rsplit("::").second;
    if (method == "data" || method == "get")
      result.push_back({user->range, variable->name});
    else if (method == "size" && !count.empty() &&
             context.scopes.meansTheSameAt(rangeOf(count), user->location))
      result.push_back({user->range, "size_t(" + count.str() + ")"});
    else if (method != "operator[]" && !user->is(Kind::ForEach))
      return {};
  }
  return result;
}

} // namespace flatten::edit

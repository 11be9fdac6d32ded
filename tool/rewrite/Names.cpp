#include "rewrite/Names.h"

#include "analysis/Levels.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace flatten {
namespace {

using namespace plan;

bool isVariable(const Decl *slot) {
  return slot->kind != Decl::Kind::Parameter && slot->kind != Decl::Kind::Function;
}

/// The `t` of `t = a; a = b; b = t;`, and any other local that only borrows an array.
bool isSecondName(const Decl *slot, const Values &values) {
  const std::vector<const Node *> &held = values.of(slot).values;
  return slot->kind == Decl::Kind::Local && !held.empty() && !values.of(slot).isOpaque &&
         llvm::all_of(held, [](const Node *value) { return namedBy(value); });
}

bool meetsDevice(const Decl *slot, const Usage &usage) {
  return llvm::any_of(slot->uses, [&](const Node *use) {
    return withCasts(use)->parent->is(Kind::Launch) ||
           llvm::any_of(usage.transfers, [&](const Node *copy) { return isWithin(use, copy); });
  });
}

} // namespace

const Decl *namesakeOf(const FamilyPlan &family) {
  const Context &context = *family.reading.context;
  const bool isOnHost = family.space == Space::Host || family.space == Space::Pinned;
  const auto score = [&](const Decl *slot) {
    const bool isLaunched = llvm::any_of(
        slot->uses, [](const Node *use) { return withCasts(use)->parent->is(Kind::Launch); });
    return std::tuple(!slot->name.empty(), isVariable(slot), !isSecondName(slot, context.values),
                      isLaunched, !slot->function || slot->function == context.program.main,
                      isOnHost && meetsDevice(slot, family.usage()),
                      depthOf(slot->type) == family.reading.rank);
  };
  return *llvm::max_element(family.family().slots,
                            [&](const Decl *a, const Decl *b) { return score(a) < score(b); });
}

std::string fullNameOf(const Decl *variable) {
  std::set<std::string_view> objects;
  for (const Node *use : variable->uses)
    if (const Decl *object = use->is(Kind::Member) ? namedBy(use->object()) : nullptr;
        object && isVariable(object))
      objects.insert(object->name);
  return objects.size() == 1 ? std::string(*objects.begin()) + "." + variable->name
                             : variable->name;
}

std::string siblingsOf(const Decl *namesake, const FamilyPlan &family) {
  constexpr std::size_t mostNames = 4;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> names;
  for (const Decl *slot : family.family().slots) {
    const bool isStaging = llvm::any_of(family.reading.operations, [&](const Operation &copy) {
      return copy.transfer && !copy.is(Op::CopyData) &&
             (copy.transfer->isUpload() ? copy.source : copy.target).base &&
             (copy.transfer->isUpload() ? copy.source : copy.target).variable() == slot;
    });
    if (slot->name != namesake->name && isVariable(slot) && !isStaging &&
        (!slot->function || slot->function == namesake->function) &&
        depthOf(slot->type) >= family.reading.rank &&
        !isSecondName(slot, family.reading.context->values))
      names.insert("'" + fullNameOf(slot) + "'");
  }
  std::vector<std::string> list = names.takeVector();
  if (const std::size_t count = list.size(); count > mostNames) {
    list.resize(mostNames);
    list.back() = std::to_string(count - mostNames + 1) + " more";
  }
  if (list.size() < 2)
    return list.empty() ? "" : list.front();
  return llvm::join(llvm::drop_end(list), ", ") + " and " + list.back();
}

} // namespace flatten

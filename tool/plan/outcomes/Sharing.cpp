#include "plan/outcomes/Sharing.h"

#include "analysis/Levels.h"
#include "plan/outcomes/Rows.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

class Sharing {
public:
  Sharing(llvm::ArrayRef<Fill> fills, FamilyPlan &plan, const Context &context)
      : fills(fills), plan(plan), context(context), values(context.values) {}

  MaybeBlocker check(const Fill &fill) {
    mayHaveRows = false;
    if (const Node *copy = sharer(fill.target, fill.at, 0))
      return Blocker{Reason::SharedTable, copy->location};
    const Operation *creation = creationOf(fill.target, fill.at, plan.reading);
    // Each call of a helper may give another count.
    const Decl *root = rootOf(fill.target.base);
    const bool isOneCount =
        fill.rows && (fill.rows->unknowns.empty() || (root && root->kind == Decl::Kind::Local));
    const bool coversAll = fill.emptiesAll ||
                           (creation && fill.rows && entriesOf(*creation, values) == fill.rows) ||
                           (isOneCount && llvm::all_of(fills, [&](const Fill &other) {
                              return other.emptiesAll || other.rows == fill.rows;
                            }));
    if (mayHaveRows && !coversAll)
      return Blocker{Reason::PartlyRefilled, fill.at->location};
    return std::nullopt;
  }

private:
  /// Whether the value is stored where it outlives the expression or the call that it is passed to.
  bool isRetained(const Node *value, bool isInCallee) {
    const Node *parent = value->parent;
    if (parent->is(Kind::Cast) || parent->is(Kind::Conditional) ||
        (parent->is(Kind::Binary) && isTable(parent)) || vectorMethod(parent) == "data")
      return isRetained(parent, isInCallee);
    if (parent->is(Kind::Lambda))
      return true;
    if (parent->is(Operator::AddressOf)) {
      const auto transfer = asTransfer(withCasts(parent)->parent);
      return transfer && transfer->source == withCasts(parent);
    }
    const std::optional<Receiver> receiver = receiverOf(value, values);
    if (!receiver || parent->is(Kind::Launch))
      return false;
    const Decl *slot = receiver->slot;
    const bool diesWithCall =
        slot && (slot->kind == Decl::Kind::Parameter ||
                 (isInCallee && slot->kind == Decl::Kind::Local && !slot->isStaticLocal));
    if (!diesWithCall || (parent->is(Kind::Assign) && !(*parent)[0]->is(Kind::Ref)))
      return true;
    if (!visiting.insert(slot).second)
      return false;
    const bool result =
        llvm::any_of(slot->uses, [&](const Node *use) { return isRetained(use, true); });
    visiting.erase(slot);
    return result;
  }

  /// The mention as the table that the place names, or as a record that holds it; else null.
  static const Node *asTable(const Node *use, const std::string &key) {
    for (const Node *node = use; node; node = node->parent) {
      if (keyOf(node) == key)
        return node;
      const Node *parent = node->parent;
      const bool selects = parent->is(Kind::Member) || parent->is(Operator::Dereference) ||
                           (parent->is(Kind::Subscript) && (*parent)[0] == node);
      if (!selects)
        return node->type->kind == Type::Kind::Record &&
                       llvm::StringRef(key).starts_with(keyOf(node))
                   ? node
                   : nullptr;
    }
    return nullptr;
  }

  /// A copy of the table that is taken after `since` and can still be there at `at`.
  const Node *copyBetween(const Place &place, const Node *since, const Node *at) {
    const Node *last = at;
    for (const Node *loop = enclosingLoop(at); loop && !(since && isWithin(since, loop));
         loop = enclosingLoop(loop))
      last = loop;
    const auto isBetween = [&](const Node *node) {
      return node->function == at->function && (!since || precedes(since, node)) &&
             (last == at ? precedes(node, at) : node->order <= last->lastOrder);
    };
    const std::string key = place.key();
    mayHaveRows |= llvm::any_of(fills, [&](const Fill &other) {
      return other.at != at && !other.emptiesAll && isBetween(other.at) &&
             other.target.key() == key;
    });
    for (const Decl *decl : {rootOf(place.base), namedBy(place.base)})
      for (const Node *use : decl ? llvm::ArrayRef(decl->uses) : llvm::ArrayRef<const Node *>()) {
        const Node *table = isBetween(use) ? asTable(use, key) : nullptr;
        if (table && isRetained(table, false))
          return table;
        const auto receiver = table ? receiverOf(table, values) : std::nullopt;
        mayHaveRows |= receiver && !table->parent->is(Kind::Launch) && !isWithin(table, at) &&
                       mayFill(table->parent->decl);
        // Another variable's table, stored here.
        if (table && isTable(table) && accessOf(table) == Access::Assign &&
            !isFresh((*table->parent)[1]))
          return table;
      }
    const Decl *slot = slotOf(place.base);
    llvm::DenseSet<const Decl *> seen;
    if (!slot || (slot->kind != Decl::Kind::Field && slot->kind != Decl::Kind::Global))
      return nullptr;
    return findIn(at->function->body, [&](const Node *node) {
      return isBetween(node) && copyReachedFrom(node, slot, seen);
    });
  }

  /// Whether a call of the function can lead to a fill, or store another table.
  bool mayFill(const Decl *callee) const {
    llvm::SmallSetVector<const Decl *, 8> reached;
    reached.insert(callee);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const Decl *function = reached[next];
      if (!function || function->kind != Decl::Kind::Function || !function->body ||
          function->isVirtual ||
          llvm::any_of(fills, [&](const Fill &fill) { return fill.at->function == function; }) ||
          findIn(function->body, [&](const Node *node) {
            if ((node->is(Kind::Call) || node->is(Kind::Construct)) &&
                !(node->decl && node->decl->isLibrary))
              reached.insert(node->decl);
            return isTable(node) && accessOf(node) != Access::Read &&
                   !asAllocation(withCasts(node->parent)->parent) &&
                   !(accessOf(node) == Access::Assign &&
                     asAllocation(withoutCasts((*node->parent)[1])));
          }))
        return true;
    }
    return false;
  }

  /// A new table that nothing else holds.
  bool isFresh(const Node *value) {
    value = withoutCasts(value);
    if (value->is(Kind::Null) || asAllocation(value))
      return true;
    const Decl *factory = value->is(Kind::Call) ? value->decl : nullptr;
    if (!factory || !factory->body || !visiting.insert(factory).second)
      return false;
    const bool result = llvm::all_of(values.of(factory).values, [&](const Node *returned) {
      const Decl *local = returned->is(Kind::Ref) ? returned->decl : nullptr;
      if (!local || local->kind != Decl::Kind::Local || local->isStaticLocal)
        return isFresh(returned);
      return !sharer({returned}, returned->parent, 0);
    });
    visiting.erase(factory);
    return result;
  }

  const Node *sharerInCallers(const Place &place, const Decl *parameter, unsigned depth) {
    constexpr unsigned deepestCaller = 8;
    const Decl *function = parameter->function;
    for (const Node *call : function->uses) {
      const Node *argument = argumentFor(call, parameter);
      if (!argument || call->is(Kind::Launch) || depth == deepestCaller)
        return call;
      const bool isDereferenced = place.throughPointer || place.base->is(Operator::Dereference);
      const unsigned rank = plan.reading.rank;
      const Place passed =
          isDereferenced ? placeAt(argument, rank, values) : placeOf(argument, rank, values);
      const bool isVariable = passed.throughPointer || namedBy(passed.base) ||
                              passed.base->is(Operator::Dereference) ||
                              passed.base->is(Kind::Subscript);
      if (!passed.subscripts.empty() || !isVariable)
        return call;
      if (const Node *copy = sharer(passed, call, depth + 1))
        return copy;
    }
    return nullptr;
  }

  /// Without a creation in sight, no copy of the variable may be taken anywhere.
  const Node *sharerAnywhere(const Decl *slot) {
    mayHaveRows |= llvm::count_if(fills, [&](const Fill &other) {
                     return !other.emptiesAll && slotOf(other.target.base) == slot;
                   }) > 1;
    for (const Node *value : values.of(slot).values)
      if (!isFresh(value))
        return value;
    for (const Node *use : slot->uses)
      if (isRetained(use, false))
        return use;
    const Node *copy = nullptr;
    walk(context.program, [&](const Node *node) {
      if (copiesHolder(node, slot) && !node->parent->is(Kind::Return))
        copy = node;
    });
    return copy;
  }

  /// Whether the node makes a lasting copy of a record that contains the field.
  bool copiesHolder(const Node *node, const Decl *field) {
    if (field->kind != Decl::Kind::Field || !node->type)
      return false;
    if (const auto transfer = asTransfer(node); transfer && transfer->source) {
      const Type *source = withoutCasts(transfer->source)->type;
      return holdsField(source->element ? source->element : source, field, false);
    }
    if (node->is(Kind::Call) || node->is(Kind::Construct) || node->is(Kind::InitList) ||
        !holdsField(node->type, field, false))
      return false;
    const auto receiver = receiverOf(node, values);
    return receiver ? receiver->type->kind != Type::Kind::Reference && isRetained(node, false)
                    : !vectorMethod(node->parent).empty() && (*node->parent)[0] != node;
  }

  /// A copy of a global or a field that the node takes, or any function that it leads to.
  const Node *copyReachedFrom(const Node *node, const Decl *slot,
                              llvm::DenseSet<const Decl *> &seen) {
    if (copiesHolder(node, slot))
      return node;
    const bool isCall = node->is(Kind::Call) || node->is(Kind::Construct);
    if (!isCall || !node->decl || !node->decl->body || !seen.insert(node->decl).second)
      return nullptr;
    return findIn(node->decl->body, [&](const Node *inner) {
      return (inner->decl == slot && !inner->is(Kind::Declare) && isRetained(inner, false)) ||
             copyReachedFrom(inner, slot, seen);
    });
  }

  /// `for (auto each : arrays)`, and any variable that runs over `{a, b}`.
  bool isCopyInRangeFor(const Decl *variable) const {
    const Node *loop = variable ? values.rangeForOf(variable) : nullptr;
    return loop &&
           (variable->type->kind != Type::Kind::Reference || (*loop)[1]->is(Kind::InitList));
  }

  /// The node at which another variable gets the place's table, if there is one.
  const Node *sharer(const Place &place, const Node *at, unsigned depth) {
    const Decl *root = rootOf(place.base);
    const bool isParameter = root && root->kind == Decl::Kind::Parameter;
    const bool isWholeRoot = place.base->is(Kind::Ref) || (place.base->is(Operator::Dereference) &&
                                                           (*place.base)[0]->is(Kind::Ref));
    if (isCopyInRangeFor(root) && !creationOf(place, at, plan.reading))
      return values.declarationOf(root);
    if (const Operation *creation = creationOf(place, at, plan.reading))
      return copyBetween(place, creation->node, at);
    const bool isOwnLocal = root && root->kind == Decl::Kind::Local && !root->isStaticLocal &&
                            root->type->kind != Type::Kind::Reference && place.variable() == root &&
                            root->function == at->function;
    if (isOwnLocal) {
      const Node *declaration = values.declarationOf(root);
      if (!declaration->children.empty() && !isFresh((*declaration)[0]))
        return (*declaration)[0];
      return copyBetween(place, declaration, at);
    }
    if (isParameter && isWholeRoot) {
      if (root->function != at->function || runsOnDevice(root->function))
        return at;
      if (place.variable() == root && root->type->kind != Type::Kind::Reference) {
        if (!llvm::is_contained(plan.byReference, root))
          plan.byReference.push_back(root);
      }
      const Node *copy = copyBetween(place, nullptr, at);
      return copy ? copy : sharerInCallers(place, root, depth);
    }
    // A member of a record that was passed by value is a copy itself.
    if (isParameter && root->type->kind == Type::Kind::Record)
      return place.base;
    const Decl *slot = slotOf(place.base);
    return slot && slot->kind != Decl::Kind::Function ? sharerAnywhere(slot) : at;
  }

  llvm::ArrayRef<Fill> fills;
  FamilyPlan &plan;
  const Context &context;
  const Values &values;
  llvm::DenseSet<const Decl *> visiting;
  bool mayHaveRows = false;
};

} // namespace

MaybeBlocker checkSharing(llvm::ArrayRef<Fill> fills, FamilyPlan &plan, const Context &context) {
  Sharing sharing(fills, plan, context);
  for (const Fill &fill : fills)
    if (MaybeBlocker blocker = sharing.check(fill))
      return blocker;
  // A parameter that is set again must not pass that on to the caller.
  for (const Decl *parameter : plan.byReference)
    if (context.values.of(parameter).isWritten)
      return Blocker{Reason::SharedTable, parameter->where};
  return std::nullopt;
}

} // namespace flatten::plan

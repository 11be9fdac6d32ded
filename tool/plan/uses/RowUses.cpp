// Follows row pointers wherever they go. They keep their type, but what is done with them decides
// alignment, layout and who may free them.
#include "analysis/Levels.h"
#include "plan/uses/Usage.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// `if (t[i]) free(t[i]);` asks nothing that freeing a null row would not answer.
bool guardsRelease(const Node *test, const Node *row) {
  const Node *branch = test->parent;
  if (!branch->is(Kind::If) || !(*branch)[2]->is(Kind::Empty))
    return false;
  const Node *first = (*branch)[1];
  if (first->is(Kind::Block) && first->range && !first->inMacro) {
    if (first->children.empty() ||
        !llvm::all_of(llvm::drop_begin(first->children), [](const Node *rest) {
          return rest->is(Operator::Store) && withoutCasts((*rest)[1])->is(Kind::Null);
        }))
      return false;
    first = (*first)[0];
  }
  return findIn(first, [&](const Node *node) {
    const auto release = asRelease(node);
    return release && keyOf(release->pointer) == keyOf(row) && siteOf(node);
  });
}

class RowUses {
public:
  RowUses(Reading &reading, const Claimed &claimed, const Families &families,
          const Context &context)
      : reading(reading), usage(reading.usage), claimed(claimed), families(families),
        values(context.values) {
    for (const Operation &operation : reading.operations)
      if (const auto site = operation.is(Op::MakeRow) ? siteOf(operation) : std::nullopt)
        allocationSites.push_back(*site);
  }

  /// `isRow` is false once the pointer may point past the row's start.
  void follow(const Node *pointer, bool isRow) {
    const Node *parent = pointer->parent;
    if (claimed.contains(pointer) || isUnevaluated(pointer) || isStatement(pointer))
      return;
    if (parent->is(Kind::Subscript) || parent->is(Operator::Dereference))
      return followElement(parent, pointer);
    if (const Node *test = nullTestOf(pointer)) {
      const auto holds = [&](const Site &site) { return site.holds(test); };
      if (isRow && !guardsRelease(test, pointer) && llvm::none_of(allocationSites, holds))
        nullTests.push_back(test);
      return;
    }
    if (const auto receiver = receiverOf(pointer, values))
      return followInto(*receiver, pointer, isRow);
    switch (parent->kind) {
    case Kind::Cast:
      usage.needsAlignment |=
          !parent->type->element ||
          parent->type->element->size >
              std::max<std::uint64_t>(1, pointer->type->element ? pointer->type->element->size : 1);
      if (parent->type->element)
        return follow(parent, isRow);
      usage.hasRowPointers = usage.rowsOutliveUse = true;
      return;
    case Kind::Binary:
    case Kind::Conditional:
      usage.hasRowPointers |= !asTransfer(withCasts(parent)->parent);
      if (parent->type->element)
        follow(parent, isRow && parent->op != "+" && parent->op != "-");
      return;
    case Kind::Call:
    case Kind::Construct:
    case Kind::Delete:
      return followIntoLibrary(parent, pointer);
    case Kind::Unary:
    case Kind::Assign:
      if (parent->op != "&")
        return follow(parent, isRow && parent->op == "=");
      // Where the address of an entry goes is followed as a table.
      if (!tableOfEntry(pointer, values) && !asAllocation(withCasts(parent)->parent))
        escape(pointer);
      return;
    case Kind::For:
    case Kind::Lambda:
      return;
    default:
      escape(pointer);
    }
  }

  void finish() {
    // Rows are null only where the program leaves some out, which a view cannot say.
    if (!nullTests.empty())
      usage.forbidViews(Reason::NullRows, nullTests.front()->location);
  }

private:
  void escape(const Node *pointer) {
    if (isVector(pointer->type)) {
      usage.hasRowPointers = true;
      return;
    }
    usage.forbidBoth(Reason::RowEscapes, pointer->location);
  }

  void followElement(const Node *element, const Node *pointer) {
    const Node *selection = selectionOf(element);
    const Node *user = selection->parent;
    const bool isAddress = user->is(Operator::AddressOf) || isArray(selection->type);
    const Node *address = isArray(selection->type) ? selection : user;
    const bool isAtomic =
        isAddress && libraryName(withCasts(address)->parent).starts_with("atomic");
    const bool writes = isAtomic || accessOf(selection) != Access::Read;
    if (tableOfEntry(pointer, values) && element->is(Kind::Subscript) && (!isAddress || isAtomic)) {
      Place place = placeOf(pointer, reading.rank, values);
      place.subscripts.push_back((*element)[1]);
      usage.accesses.push_back({element, std::move(place), writes});
      // A reference lets the callee take the address and walk the row.
      const auto receiver = receiverOf(withCasts(selection), values);
      const bool isReinterpreted =
          user->is(Kind::Cast) &&
          (llvm::StringRef(user->location.text())
               .split(selection->location.text())
               .first.contains('&') ||
           (user->type->kind == Type::Kind::Record && user->type != selection->type));
      const bool isBound = receiver && receiver->type->kind == Type::Kind::Reference;
      usage.hasRowPointers |= isReinterpreted || isBound;
      usage.rowsOutliveUse |= isBound && element->function->onHost && !element->function->isKernel;
      usage.needsAlignment |= isReinterpreted;
      if (accessOf(selection) == Access::Escape && !isAtomic)
        usage.hasRowPointers = usage.writesThroughRows = true;
      return;
    }
    if (isAddress && !isAtomic) {
      usage.hasRowPointers |= !asTransfer(withCasts(address)->parent);
      return follow(address, false);
    }
    usage.hasRowPointers = true;
    usage.writesThroughRows |= writes;
  }

  void followInto(const Receiver &receiver, const Node *pointer, bool isRow) {
    usage.hasRowPointers = true;
    const Decl *slot = receiver.slot;
    const Node *parent = pointer->parent;
    if (parent->is(Kind::Assign))
      follow(parent, isRow);
    // Stored in an entry of the same family: an operation that its plan accounts for.
    if (parent->is(Kind::Assign) && families.of((*parent)[0]) == reading.family)
      return;
    const Type *type = withoutReference(receiver.type);
    if (type->kind == Type::Kind::Bool)
      return;
    const Decl *function = slot && slot->kind == Decl::Kind::Parameter ? slot->function : nullptr;
    if (!slot || isTable(slot->type) || isArray(slot->type) ||
        (function && (!function->body || function->isVirtual)) || isMutableReference(slot->type))
      return escape(pointer);
    usage.rowsOutliveUse |= parent->is(Kind::Launch) || slot->kind == Decl::Kind::Field ||
                            slot->kind == Decl::Kind::Global;
    // What went through void * may come back as any type, but the casts are followed too.
    if (followed.insert(slot).second)
      for (const Node *use : slot->uses)
        if (accessOf(use) != Access::Assign &&
            !(use->is(Kind::Ref) && slot->kind == Decl::Kind::Function))
          follow(use, isRow && slot->kind == Decl::Kind::Local);
  }

  void followIntoLibrary(const Node *call, const Node *pointer) {
    if (asRelease(call)) {
      usage.indirectFrees.insert(call);
      return;
    }
    if (vectorMethod(call) == "data")
      return follow(call, true);
    if (!call->decl || !call->decl->isLibrary || needsWholeAllocation(call) ||
        (!vectorMethod(call).empty() && (*call)[0] != pointer))
      return escape(pointer);
    if (calls(call, {"std::swap"}) && !tableOfEntry(pointer, values))
      return followSwap(call);
    usage.mustStayPageable |= observesPinning(call);
    if (calls(call, {"cudaMemcpy2D"}))
      usage.planeCopies.insert(call);
    if (const auto transfer = asTransfer(call); transfer && transfer->byCuda) {
      usage.transfers.insert(call);
      usage.hasRowPointers |= runsOnDevice(call->function);
      return;
    }
    usage.hasRowPointers = true;
    usage.writesThroughRows |= !isPassedAsConst(pointer);
    usage.needsAlignment |= !takesAnyAlignment(call);
    if (call->type && call->type->kind == Type::Kind::Pointer)
      follow(call, false);
  }

  /// `std::swap(p, q)` on two locals hands the row to the other.
  void followSwap(const Node *call) {
    for (const Node *operand : call->children)
      if (!operand->is(Kind::Ref) || operand->decl->type->kind == Type::Kind::Reference)
        escape(operand);
      else if (followed.insert(operand->decl).second)
        for (const Node *use : operand->decl->uses)
          follow(use, true);
  }

  Reading &reading;
  Usage &usage;
  const Claimed &claimed;
  const Families &families;
  const Values &values;
  std::vector<Site> allocationSites;
  std::vector<const Node *> nullTests;
  llvm::DenseSet<const Decl *> followed;
};

} // namespace

void followRows(Reading &reading, llvm::ArrayRef<const Node *> rows, const Claimed &claimed,
                const Families &families, const Context &context) {
  RowUses uses(reading, claimed, families, context);
  for (const Node *row : rows)
    uses.follow(row, true);
  uses.finish();
}

} // namespace flatten::plan

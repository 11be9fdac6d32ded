#include "analysis/Deferral.h"
#include "analysis/Levels.h"
#include "plan/copies/SingleRows.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// `leg` for `hikes[h].leg`, `hikes[h].leg.data()` and `&hikes[h].leg[0]`.
const Decl *memberBehind(const Node *pointer, const Values &values) {
  const Node *node = values.resolved(withoutCasts(pointer));
  if (node->is(Operator::AddressOf) && node->operand()->is(Kind::Subscript))
    node = node->operand()->base();
  if (vectorMethod(node) == "data")
    node = node->object();
  return node->is(Kind::Member) && depthOf(node) == 1 && !node->decl->isLibrary ? node->decl
                                                                                : nullptr;
}

class Batcher {
public:
  Batcher(Plan &plan, const Context &context) : plan(plan), context(context), residence(context) {
    for (const FamilyPlan &family : plan.families)
      noteChanges(family);
    for (const BulkCopy &copy : plan.copies)
      rewritten.insert(copy.transfer.call);
  }

  void findCalls(Singles &singles) {
    for (const FamilyPlan &family : plan.families) {
      if (family.outcome == Outcome::Unchanged || !family.faults.empty())
        continue;
      for (const Node *call : family.pooledFrees)
        add(call, family);
      for (const Node *call : family.usage().transfers)
        if (movesNeighbours(call))
          add(call, family);
    }
    walk(context.program, [&](const Node *call) {
      if (!isCudaCall(call) || !movesNeighbours(call))
        return;
      const Transfer transfer = *asTransfer(call);
      const FamilyPlan *pool = poolOf(transfer);
      if (pool && pool->faults.empty())
        add(call, *pool);
      const Node *onHost = transfer.isUpload() ? transfer.source : transfer.destination;
      const Decl *member = memberBehind(onHost, context.values);
      if (!member || !variesInLoop(onHost) || !(pool || variesInLoop(deviceEndOf(transfer))))
        return;
      FamilyPlan *&owner = members[member];
      if (!owner)
        owner = &singles.add(member, Space::Host, Outcome::Packed, context);
      if (owner->outcome != Outcome::Unchanged)
        add(call, *owner);
    });
  }

  void findLoops() {
    llvm::SetVector<const Node *> loops;
    for (const Node *call : llvm::make_first_range(owners))
      for (const Node *nearest : nearestLoops(call, context))
        if (const Node *loop = outermostBatch(nearest))
          loops.insert(loop);
    for (const Node *loop : loops)
      if (!isInsideAny(loop, loops))
        addBatch(loop);
    // On the host, pointers in structs count as an array only where they are copied as one.
    for (FamilyPlan *member : llvm::make_second_range(members))
      member->isReported = llvm::any_of(plan.batches, [&](const Batch &batch) {
        return llvm::is_contained(batch.owners, member);
      });
  }

private:
  void noteChanges(const FamilyPlan &family) {
    for (const Removal &removal : family.removals) {
      rewritten.insert(removal.node);
      gone.insert(removal.node);
    }
    for (const Rebinding &rebinding : family.rebindings)
      rewritten.insert(rebinding.node);
    for (const BlockRelease &release : family.releases)
      rewritten.insert(release.site.call);
    rewritten.insert_range(family.rowReleases);
    for (const Block &block : family.blocks)
      shared.insert(block.operation.allocation->call);
    shared.insert_range(family.pooled);
    for (const Node *call : family.pooled)
      pools[call] = &family;
  }

  static const Node *deviceEndOf(const Transfer &transfer) {
    return withoutCasts(transfer.isUpload() ? transfer.destination : transfer.source);
  }

  const FamilyPlan *poolOf(const Transfer &transfer) const {
    for (const Allocation &made : context.pointsTo.allocationsBehind(deviceEndOf(transfer)))
      if (const FamilyPlan *owner = pools.lookup(made.call))
        return owner;
    return nullptr;
  }

  bool variesInLoop(const Node *operand) const {
    return llvm::any_of(nearestLoops(operand, context), [&](const Node *loop) {
      return !context.effects.of(loop).has(Role::Launches) &&
             !(isWithin(operand, loop) && context.effects.isInvariant(operand, loop));
    });
  }

  /// Only rows that lie side by side on the device can travel together.
  bool movesNeighbours(const Node *call) const {
    const std::optional<Transfer> transfer = asTransfer(call);
    if (!transfer || transfer->stream || !(transfer->isUpload() || transfer->isDownload()))
      return false;
    const auto isScattered = [&](const Allocation &made) {
      return made.space != Space::Host && !shared.contains(made.call) &&
             context.flow.mayRepeat(made.call) &&
             llvm::any_of(nearestLoops(made.call, context), [&](const Node *loop) {
               return !context.effects.of(loop).has(Role::Launches);
             });
    };
    return variesInLoop(deviceEndOf(*transfer)) &&
           llvm::none_of(context.pointsTo.allocationsBehind(deviceEndOf(*transfer)), isScattered);
  }

  void add(const Node *call, const FamilyPlan &owner) {
    if (runsOnDevice(call->function) || !canBeRenamed(call) || isOnErrorPath(call))
      return;
    const std::vector<const Node *> twins = twinsOf(call, context.program);
    const auto differs = [&](const Node *twin) {
      const std::optional<Transfer> transfer = asTransfer(twin);
      return rewritten.contains(twin) ||
             (transfer && !transfer->isUpload() && !transfer->isDownload());
    };
    if (llvm::none_of(twins, differs))
      for (const Node *twin : twins)
        owners[twin].insert(&owner);
  }

  /// One text serves all instantiations, so it must suit each.
  const std::vector<const Node *> &callsIn(const Node *loop) {
    const auto [entry, isNew] = callsByLoop.try_emplace(loop);
    if (!isNew || statementOf(loop) != loop || !loop->location.file->isEditable ||
        runsOnDevice(loop->function))
      return entry->second;
    const auto isPutOff = [&](const Node *node) { return owners.contains(node); };
    const auto isGone = [&](const Node *node) { return gone.contains(node); };
    const auto calls = [&](const Node *each) {
      return callsToDefer(each, {isPutOff, isGone}, residence, context);
    };
    if (llvm::none_of(twinsOf(loop, context.program),
                      [&](const Node *twin) { return twin != loop && calls(twin).empty(); }))
      entry->second = calls(loop);
    return entry->second;
  }

  const Node *outermostBatch(const Node *nearest) {
    const Node *outermost = nullptr;
    for (const Node *loop = nearest; loop && !callsIn(loop).empty(); loop = enclosingLoop(loop))
      outermost = loop;
    return outermost;
  }

  static bool isInsideAny(const Node *loop, const llvm::SetVector<const Node *> &loops) {
    while ((loop = enclosingLoop(loop)))
      if (loops.contains(loop))
        return true;
    return false;
  }

  void addBatch(const Node *loop) {
    llvm::SetVector<const FamilyPlan *> concerned;
    for (const Node *call : callsIn(loop))
      concerned.insert_range(owners[call]);
    plan.batches.push_back({loop, callsIn(loop), {concerned.begin(), concerned.end()}});
  }

  Plan &plan;
  const Context &context;
  Residence residence;
  llvm::DenseSet<const Node *> gone;
  llvm::DenseSet<const Node *> rewritten;
  llvm::DenseSet<const Node *> shared; ///< The allocations whose rows now lie side by side.
  llvm::DenseMap<const Node *, const FamilyPlan *> pools;
  llvm::DenseMap<const Decl *, FamilyPlan *> members; ///< Of host structs.
  llvm::MapVector<const Node *, llvm::SmallSetVector<const FamilyPlan *, 2>> owners;
  std::unordered_map<const Node *, std::vector<const Node *>> callsByLoop;
};

} // namespace

void batchRows(Plan &plan, Singles &singles, const Context &context) {
  Batcher batcher(plan, context);
  batcher.findCalls(singles);
  batcher.findLoops();
}

} // namespace flatten::plan

// cudaFree and cudaMemcpy wait for the device, and programs rely on that to read managed memory or
// to flush a kernel's printf. Deleting such a call must not delete a wait that is needed.
#include "analysis/Levels.h"
#include "plan/outcomes/Outcomes.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

bool makesWaitsObservable(const Node *node) {
  const auto allocation = asAllocation(node);
  return (allocation && allocation->space == Space::Pinned) ||
         calls(node, {"flatten_rt::pinned_alloc"}) ||
         (runsOnDevice(node->function) && calls(node, {"printf", "__assert_fail"})) ||
         libraryName(node).starts_with("cudaStreamCreate") ||
         libraryName(node).ends_with("Async") || calls(node, {"cudaHostRegister"});
}

class Waits {
public:
  Waits(const Plan &plan, const Context &context) : context(context) {
    for (const FamilyPlan &family : plan.families) {
      for (const Removal &removal : family.removals)
        deleted.insert(removal.node);
      for (const Rebinding &rebinding : family.rebindings)
        deleted.insert(rebinding.node);
    }
    hasIndependentStreams = findIn(context.program, [](const Node *node) {
                              return libraryName(node).starts_with("cudaStreamCreateWith");
                            }) != nullptr;
  }

  void decide(Removal &removal) {
    const Node *call = removal.node;
    const bool waited = (isCudaCall(call) && (asRelease(call) || isBlockingCopy(call))) ||
                        (removal.site && removal.site->synchronizes);
    removal.waits = waited && call->function && !isIdleAt(call) && !isCovered(call);
    if (removal.waits)
      deleted.erase(call);
  }

  /// Whether the rest of the loop relied on the wait of a call that now follows it.
  bool isMissedIn(const Nest &nest, const Site &site) const {
    return isCudaCall(site.call) && !isIdleAt(nest.outermost) &&
           findIn(loopBody(nest.outermost), [&](const Node *node) {
             const Node *around = node;
             while (around && !isCudaCall(around) && !asRelease(around))
               around = around->parent;
             return !around && !site.holds(node) && !isOnErrorPath(node, nest.outermost) &&
                    isHostWork(node);
           });
  }

private:
  static bool isBlockingCopy(const Node *node) {
    const auto transfer = asTransfer(node);
    return transfer && transfer->byCuda && transfer->source && !transfer->stream;
  }

  bool waits(const Node *node, const Node *inPlaceOf) const {
    if (deleted.contains(node) || isOnErrorPath(node, nullptr))
      return false;
    const bool copyIsEnough = !hasIndependentStreams || isBlockingCopy(inPlaceOf);
    return calls(node, {"cudaDeviceSynchronize", "cudaThreadSynchronize", "cudaFree"}) ||
           (isBlockingCopy(node) && copyIsEnough);
  }

  bool startsWork(const Node *node) const {
    const bool isCall = node->is(Kind::Launch) || node->is(Kind::Call) || node->is(Kind::Construct);
    return isCall && !deleted.contains(node) && context.effects.of(node).startsGpuWork;
  }

  static bool readsSharedData(const Node *node) {
    const bool isLoad = (node->is(Kind::Subscript) || node->is(Operator::Dereference)) &&
                        !(*node)[0]->is(Kind::This);
    return (isLoad && depthOf(node) == 0) ||
           (node->is(Kind::Ref) && depthOf(node) == 0 &&
            (node->decl->isManaged || node->decl->type->kind == Type::Kind::Reference));
  }

  static bool isHostWork(const Node *node) {
    return readsSharedData(node) ||
           (node->is(Kind::Call) && !asRelease(node) && !asAllocation(node) && !isPure(node) &&
            !findIn(node, isCudaCall));
  }

  /// Whether nothing can be running on the device at the call.
  bool isIdleAt(const Node *call) const {
    bool isIdle = call->function == context.program.main;
    for (const Node *loop = enclosingLoop(call); loop; loop = enclosingLoop(loop))
      isIdle &= !context.effects.of(loop).startsGpuWork;
    walk(call->function->body, [&](const Node *node) {
      if (!precedes(node, call))
        return;
      if (startsWork(node))
        isIdle = false;
      else if (waits(node, call) && !isConditional(node, call))
        isIdle = true;
    });
    return isIdle;
  }

  /// Whether something else waits before the host could look.
  bool isCovered(const Node *call) const {
    const Node *next = findIn(call->function->body, [&](const Node *node) {
      return precedes(call, node) && !isOnErrorPath(node, nullptr) && !deleted.contains(node) &&
             (waits(node, call) || isHostWork(node) || node->is(Kind::Return));
    });
    return next && waits(next, call) && !isConditional(next, call);
  }

  static bool isConditional(const Node *node, const Node *seenFrom) {
    for (; !isWithin(seenFrom, node->parent); node = node->parent)
      if (node->parent->is(Kind::If) && (*node->parent)[0] != node)
        return true;
    return node->parent->is(Kind::If) && (*node->parent)[0] != node;
  }

  const Context &context;
  llvm::DenseSet<const Node *> deleted;
  bool hasIndependentStreams = false;
};

} // namespace

void keepImpliedWaits(Plan &plan, const Context &context) {
  const bool isObservable =
      context.hasManagedMemory ||
      llvm::any_of(plan.families, [](const FamilyPlan &family) { return family.becomesManaged; }) ||
      findIn(context.program, makesWaitsObservable);
  if (!isObservable && context.isWholeProgram)
    return;
  Waits waits(plan, context);
  for (FamilyPlan &family : plan.families) {
    for (Rebinding &rebinding : family.rebindings)
      waits.decide(rebinding);
    for (Removal &removal : family.removals)
      waits.decide(removal);
    for (const BlockRelease &release : family.releases)
      if (waits.isMissedIn(release.nest, release.site))
        plan.awaitedLoops.emplace_back(release.nest.outermost, &family);
  }
  for (const BulkCopy &copy : plan.copies)
    if (copy.followsLoop && !copy.transfer.stream && waits.isMissedIn(copy.nest, copy.site))
      plan.awaitedLoops.emplace_back(copy.nest.outermost, copy.owner);
}

} // namespace flatten::plan

// Is there an element that a larger launch would reach, and that nothing reaches now?
//
// A kernel may cover a part of an array on purpose. So the program itself must show that it wants
// the element: by a guard that admits it, or by a grid that was computed from a size and rounded
// down.
#include "check/questions/Explanation.h"

#include <utility>

namespace flatten::checker {
namespace {

constexpr const char *name = "unreached";

bool mayInclude(Inquiry &inquiry, const Term &when, const Target &start, const Term &bytes,
                const Target &element) {
  if (start.object != element.object)
    return false;
  const Term includes =
      atMost(start.position, element.position) && below(element.position, start.position + bytes);
  return !inquiry.solver.isImpossible(when && simplifyWhere(when, includes));
}

bool mayTouch(Inquiry &inquiry, const Launch &launch, const Target &element, bool mustWrite) {
  return launch.run && llvm::any_of(launch.run->accesses, [&](const Access &access) {
           return (access.writes() || !mustWrite) &&
                  mayInclude(inquiry, access.when, access.target, access.bytes(), element);
         });
}

bool mayTouch(Inquiry &inquiry, const Transfer &transfer, const Target &element) {
  return mayInclude(inquiry, transfer.when, transfer.target, transfer.span(), element);
}

/// Another launch of the kernel may take the rest, and so may one that leaves our part alone.
bool isLeftToOthers(Inquiry &inquiry, const Launch &launch, const Access &access,
                    const Target &missed, const Target &reached) {
  const auto takesRest = [&](const Launch &other) {
    const bool isSameKernel = other.kernel == launch.kernel;
    const bool isObscure = !other.run || other.run->usesUnknownPointer();
    if (isObscure && other.numbers != launch.numbers &&
        (isSameKernel || other.names.empty() || other.names.contains(missed.object)))
      return true;
    return mayTouch(inquiry, other, missed, access.writes()) &&
           (isSameKernel || !mayTouch(inquiry, other, reached, access.writes()));
  };
  const auto copiesRest = [&](const Transfer &transfer) {
    return transfer.writes == access.writes() && mayTouch(inquiry, transfer, missed) &&
           !mayTouch(inquiry, transfer, reached);
  };
  return llvm::any_of(inquiry.trace.launches, takesRest) ||
         llvm::any_of(inquiry.trace.transfers, copiesRest);
}

/// Whether the program goes on to use the element that it has not written.
bool isUsedLater(Inquiry &inquiry, const Launch &launch, const Target &missed) {
  const auto &launches = inquiry.trace.launches;
  const auto own = llvm::find_if(launches, [&](const Launch &other) { return &other == &launch; });
  const auto copiesOut = [&](const Transfer &transfer) {
    return !transfer.writes && std::cmp_greater(transfer.launchesBefore, own - launches.begin()) &&
           mayTouch(inquiry, transfer, missed);
  };
  return missed.object->space != Space::Device ||
         llvm::any_of(inquiry.trace.transfers, copiesOut) ||
         std::any_of(own + 1, launches.end(),
                     [&](const Launch &later) { return mayTouch(inquiry, later, missed, false); });
}

/// Whether the program has put something in the element that it does not read.
bool holdsData(Inquiry &inquiry, const Target &missed) {
  const auto copiesIn = [&](const Transfer &transfer) {
    return transfer.writes && mayTouch(inquiry, transfer, missed);
  };
  return missed.object->space != Space::Device || llvm::any_of(inquiry.trace.transfers, copiesIn) ||
         llvm::any_of(inquiry.trace.launches,
                      [&](const Launch &other) { return mayTouch(inquiry, other, missed, true); });
}

/// The division of a size of the object by the block's, if nothing takes up its remainder.
const Origin *droppedRemainder(const Trace &trace, const Launch &launch, std::size_t axis,
                               const Access &access) {
  const Origin *division = truncationIn(launch.grid[axis]);
  const auto &shape = access.target.object->pitched;
  const std::optional<Int> bytes =
      shape ? shape->width * shape->rows() : access.target.size.constant();
  // A program may well be meant for inputs that the block's size divides.
  if (!division || !trace.inputs.empty() || !bytes || division->left.term->value <= 0 ||
      *bytes % (division->left.term->value * access.bytes()) != 0 ||
      launch.block[axis].term != divisorOf(*division))
    return nullptr;
  const Term covered = division->result * divisorOf(*division);
  const bool isTakenUp = llvm::any_of(trace.origins, [&](const Origin &origin) {
    return origin.node->function && origin.node->function->onHost &&
           ((origin.isOperator("%") && origin.left.term == division->left.term &&
             origin.right.term == divisorOf(*division)) ||
            (origin.isOperator("*") && origin.result == covered));
  });
  return isTakenUp ? nullptr : division;
}

/// The program's own conditions, without those for finding a row in a table.
Term guardsOf(const Access &access) { return beyond(access.when, access.target.condition); }

Target elementAt(const Access &access, const Witness &witness) {
  return {access.target.object, witness(access.target.offset), witness(access.target.size),
          witness(access.target.position)};
}

bool findUnreached(Inquiry &inquiry, const Launch &launch, const KernelRun &wider,
                   const Access &access, std::size_t axis) {
  const bool hasMoreBlocks = wider.blockIndex != launch.run->blockIndex;
  const Axes &indices = hasMoreBlocks ? wider.blockIndex : wider.threadIndex;
  const std::array<Value, 3> &sizes = hasMoreBlocks ? launch.grid : launch.block;
  if (!dependsOn(access.target.position, indices[axis]))
    return false;
  Term othersAreLaunched = 1;
  for (std::size_t other = 0; other < 3; ++other)
    if (other != axis)
      othersAreLaunched = othersAreLaunched && below(indices[other], sizes[other].term);
  const Term when = access.when && othersAreLaunched;
  const Term isLaunched = below(indices[axis], sizes[axis].term);
  // A caller's memory is as large as the guards take it to be.
  const bool isCallers =
      access.target.object->space == Space::Unknown && !access.target.size->isExact;
  const Term inBounds =
      isCallers ? atMost(0, access.target.offset) : isInBounds(access.target, access.bytes());
  const Term along = wider.blockIndex[axis] * launch.block[axis].term + wider.threadIndex[axis];
  const Term launched = launch.grid[axis].term * launch.block[axis].term;
  // In the usual index, a further thread only stands for one of the next block.
  const bool isUsualIndex = multipleIn(access.target.position, along) != 0;
  if (hasMoreBlocks ? simplifyWhere(when, below(along, launched)) == 1
                    : isUsualIndex && !wider.blockIndex[axis].constant())
    return false;

  const Origin *division =
      hasMoreBlocks ? droppedRemainder(inquiry.trace, launch, axis, access) : nullptr;
  Term isWanted = division ? below(along, division->left.term) : 0;
  // A guard speaks for the array if it alone keeps a grid of any size within it.
  const Term guards = guardsOf(access) && othersAreLaunched;
  const Term escapes =
      !simplifyWhere(guards, inBounds) || equal(indices[axis], indices[axis]->range.high);
  if (dependsOn(guards, indices[axis]) && inquiry.solver.isImpossible(guards && escapes))
    isWanted = 1;
  const auto witness = inquiry.solver.witnessOf(when && !isLaunched && inBounds && isWanted);
  if (!witness)
    return false;
  const Target missed = elementAt(access, *witness);
  if (mayTouch(inquiry, launch, missed, access.writes()))
    return false;
  const auto inside = inquiry.solver.witnessOf(when && isLaunched);
  if (!inside || isLeftToOthers(inquiry, launch, access, missed, elementAt(access, *inside)) ||
      !(access.writes() ? isUsedLater(inquiry, launch, missed) : holdsData(inquiry, missed)))
    return false;

  Explanation explanation(
      inquiry, *witness, name, access.node,
      llvm::formatv("no thread {0} {1}: that would take {2}, but the {3} only {4}", verbOf(access),
                    elementOf(launch, access, *witness), threadOf(launch, wider, *witness),
                    hasMoreBlocks ? "grid is" : "blocks are", shapeOf(sizes, *witness)));
  if (division)
    explanation.suggestRoundingUp(*division);
  explanation.history(sizes[axis]).report(launch, access);
  return true;
}

} // namespace

void checkCoverage(Inquiry &inquiry, const Launch &launch) {
  // What the run did not get to may cover the rest.
  if (inquiry.trace.end != Trace::End::Returned)
    return;
  for (const bool writes : {true, false})
    for (const KernelRun &wider : launch.widerRuns)
      for (const Access &access : wider.accesses) {
        const Object *object = access.target.object;
        if (access.writes() != writes || !object->isGlobalMemory() ||
            !access.target.position->isExact ||
            !inquiry.isNews(name, access.node, launch.node, object))
          continue;
        for (std::size_t axis = 0; axis < 3; ++axis)
          if (findUnreached(inquiry, launch, wider, access, axis))
            return;
      }
}

} // namespace flatten::checker

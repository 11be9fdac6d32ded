// Does the device accept the launch?
#include "check/execute/Limits.h"
#include "check/questions/Explanation.h"

namespace flatten::checker {
namespace {

constexpr const char *name = "launch-shape";

/// `(n + 255) / 256` is 0 when there is nothing to do, and a loop may well end on such a launch.
const Origin *truncationToZero(const Launch &launch, const Value &size) {
  const Origin *division = size.term == 0 && !launch.isInLoop ? truncationIn(size) : nullptr;
  return division && division->left.term->value > 0 &&
                 division->left.term != divisorOf(*division) - 1
             ? division
             : nullptr;
}

} // namespace

std::set<const Node *> probesIn(const Trace &aware, const Trace &unaware) {
  std::set<const Node *> usual;
  for (const Launch &launch : unaware.launches)
    usual.insert(launch.node);

  std::set<const Node *> probes;
  std::set<const Node *> refused;
  std::set<const Decl *> started;
  bool fallsBack = false;
  for (const Launch &launch : aware.launches) {
    if (launch.isRefused == 1) {
      refused.insert(launch.node);
      continue;
    }
    started.insert(launch.kernel);
    fallsBack |= !usual.contains(launch.node);
    // `for (t = 2048; !*hasRun; t /= 2)` looks at the kernel's result, and not at the error.
    if (refused.contains(launch.node) && !launch.when->isExact)
      probes.insert(launch.node);
  }

  // `if (cudaGetLastError() != cudaSuccess) exit(1);` only reports the fault.
  const bool goesOn = aware.earlyExit == nullptr;
  for (const Launch &launch : aware.launches) {
    // `for (t = 2048; ; t /= 2)`, or a test that fails unless the launch does.
    const bool expectsIt = started.contains(launch.kernel) || unaware.earlyExit != nullptr;
    if (launch.isErrorRead && (fallsBack || (goesOn && expectsIt)))
      probes.insert(launch.node);
  }
  return probes;
}

void checkShape(Inquiry &inquiry, const Launch &launch) {
  std::vector<limits::Bound> bounds = limits::boundsOnShape(launch);
  if (!inquiry.trace.raisesSharedLimit)
    bounds.push_back(
        {"the size of dynamic shared memory", launch.sharedBytes, limits::sharedBytes});
  for (const auto &[what, size, most] : bounds) {
    const Origin *division = most != limits::sharedBytes ? truncationToZero(launch, size) : nullptr;
    if (!inquiry.isNews(name, launch.node, launch.node, nullptr))
      return;
    const auto witness =
        inquiry.ask(launch.node, launch.when && (division ? Term(1) : below(most, size.term)));
    if (!witness)
      continue;
    Explanation explanation(inquiry, *witness, name, launch.node,
                            llvm::formatv("the launch fails: {0} is {1}, but must be from 1 to {2}",
                                          what, (*witness)(size.term), most));
    if (division)
      explanation.suggestRoundingUp(*division);
    explanation.history(size).launch(launch).report(launch.node);
  }
}

} // namespace flatten::checker

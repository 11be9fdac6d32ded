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

/// Whether an error makes the program do the work in another way, on the device or on the host.
bool fallsBack(const Trace &aware, const Trace &unaware) {
  std::set<const Node *> usual = unaware.elementsStoredByHost;
  for (const Launch &launch : unaware.launches)
    usual.insert(launch.node);
  const auto isNew = [&](const Node *node) { return !usual.contains(node); };
  return aware.mayRetry || llvm::any_of(aware.elementsStoredByHost, isNew) ||
         llvm::any_of(aware.launches, [&](const Launch &launch) {
           return launch.isRefused != 1 && isNew(launch.node);
         });
}

} // namespace

std::set<const Node *> probesIn(const Trace &aware, const Trace &unaware) {
  std::set<const Node *> probes;
  std::map<const Decl *, const Launch *> lastRefused;
  std::set<const Decl *> started;
  for (const Launch &launch : aware.launches) {
    if (launch.isRefused == 1) {
      lastRefused[launch.kernel] = &launch;
      continue;
    }
    started.insert(launch.kernel);
    // `for (t = 2048; ; t /= 2)`, until there is no error or the kernel's result shows that it ran
    const Launch *refused = lastRefused[launch.kernel];
    if (refused &&
        (refused->isErrorRead || (refused->node == launch.node && !launch.when->isExact)))
      probes.insert(refused->node);
  }

  // `if (cudaGetLastError() != cudaSuccess) exit(1);` only reports the fault.
  const bool goesOn = aware.earlyExit == nullptr || aware.earlyExit == unaware.earlyExit;
  // `if (cudaGetLastError() == cudaSuccess) return 1;`
  const bool mustFail = goesOn && aware.earlyExit != unaware.earlyExit;
  const bool isPrepared = mustFail || fallsBack(aware, unaware);
  for (const Launch &launch : aware.launches) {
    // `for (t = 32; ; t *= 2)`, until there is an error
    const bool endsSweep = goesOn && started.contains(launch.kernel);
    if (launch.isErrorRead && (isPrepared || endsSweep))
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

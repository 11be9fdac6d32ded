#include "check/Check.h"

#include "check/execute/Execute.h"
#include "check/output/Suppression.h"
#include "check/questions/Questions.h"
#include "facts/Tree.h"

#include <llvm/ADT/StringRef.h>

namespace flatten {
namespace {

using namespace checker;

// For a program that takes its sizes as input. None is a round number, and the sets differ in
// magnitude and order, so a fault under all does not come from passing some unstated limit.
using Inputs = std::array<Int, 4>;
constexpr Inputs firstInputs{1003, 611, 307, 101};
constexpr std::array<Inputs, 2> otherInputs{{{19, 37, 53, 71}, {1'000'003, 1009, 103, 11}}};

constexpr Inputs roundInputs{256, 256, 256, 256};

/// Whether an input is the size of a block, or a usage text or a comment asks for round sizes.
bool asksForRoundInputs(const Program &program, const Trace &trace) {
  const auto isBlockSize = [&](const AssumedInput &input) {
    return llvm::any_of(trace.launches,
                        [&](const Launch &launch) { return launch.block[0].term == input.value; });
  };
  return llvm::any_of(trace.inputs, isBlockSize) ||
         llvm::any_of(program.files, [](const auto &file) {
           return llvm::any_of(std::array{"multiple of", "divisible by", "power of"},
                               [&](const char *words) {
                                 return llvm::StringRef(file->text).contains_insensitive(words);
                               });
         });
}

/// The more specific questions come first, since only the first finding for a mistake is kept.
void askAboutLaunch(Inquiry &inquiry, const Launch &launch) {
  checkShape(inquiry, launch);
  if (!launch.run || launch.run->usesUnknownPointer)
    inquiry.undecided.insert(launch.node);
  if (!launch.run)
    return;
  using Question = void (*)(Inquiry &, const Launch &, const Access &);
  for (const Question question : std::initializer_list<Question>{
           checkOverflow, checkBounds, checkPitch, checkUnits, checkCollisions, checkStrides})
    for (const Access &access : launch.run->accesses)
      question(inquiry, launch, access);
}

void askAll(Inquiry &inquiry) {
  const Trace &trace = inquiry.trace;
  for (const Allocation &allocation : trace.allocations)
    checkOverflow(inquiry, allocation);
  using Question = void (*)(Inquiry &, const Transfer &);
  for (const Question question :
       std::initializer_list<Question>{checkOverflow, checkPitch, checkBounds, checkUnits})
    for (const Transfer &transfer : trace.transfers)
      question(inquiry, transfer);
  for (const Launch &launch : trace.launches)
    askAboutLaunch(inquiry, launch);
  for (const Launch &launch : trace.launches)
    checkCoverage(inquiry, launch);
}

/// Drops the findings whose launch or transfer is in order for the other inputs.
void confirm(const Program &program, Inquiry &inquiry, const Inputs &inputs) {
  if (inquiry.findings.empty())
    return;
  const std::unique_ptr<Trace> trace = execute(program, inputs);
  Inquiry second(*trace);
  askAll(second);
  std::set<const Node *> inOrder;
  for (const Launch &launch : trace->launches)
    if (launch.run)
      inOrder.insert(launch.node);
  for (const Transfer &transfer : trace->transfers)
    inOrder.insert(transfer.node);
  for (const Finding &finding : second.findings)
    inOrder.erase(finding.subject);
  std::erase_if(inquiry.findings, [&](const Finding &finding) {
    if (inOrder.contains(finding.subject))
      inquiry.undecided.insert(finding.subject);
    return inOrder.contains(finding.subject);
  });
}

/// Drops the findings about launches that the program tries, to see whether the device takes them.
void excuseProbes(const Program &program, Inquiry &inquiry) {
  const auto isAboutShape = [](const Finding &finding) {
    return finding.diagnostic.name == "launch-shape";
  };
  if (llvm::none_of(inquiry.findings, isAboutShape))
    return;
  const std::set<const Node *> probes =
      probesIn(*execute(program, firstInputs, Refusals::Reported), inquiry.trace);
  std::erase_if(inquiry.findings, [&](const Finding &finding) {
    return isAboutShape(finding) && probes.contains(finding.subject);
  });
}

} // namespace

CheckResult check(const Program &program) {
  std::set<const Node *> unreached;
  walk(program, [&](const Node *node) {
    if (node->is(Kind::Launch))
      unreached.insert(node);
  });
  if (!program.main || !program.main->body)
    return {.undecided = static_cast<unsigned>(unreached.size())};

  const std::unique_ptr<Trace> trace = execute(program, firstInputs);
  Inquiry inquiry(*trace);
  askAll(inquiry);
  excuseProbes(program, inquiry);
  if (!inquiry.findings.empty() && !trace->inputs.empty()) {
    for (const Inputs &inputs : otherInputs)
      confirm(program, inquiry, inputs);
    if (asksForRoundInputs(program, *trace))
      confirm(program, inquiry, roundInputs);
  }

  for (const Launch &launch : trace->launches)
    unreached.erase(launch.node);
  inquiry.undecided.merge(unreached);
  CheckResult result{.undecided = static_cast<unsigned>(inquiry.undecided.size())};
  for (Finding &finding : inquiry.findings)
    result.diagnostics.push_back(std::move(finding.diagnostic));
  removeSuppressed(result.diagnostics);
  return result;
}

} // namespace flatten

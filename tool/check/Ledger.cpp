#include "check/Ledger.h"

#include "facts/Tree.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace flatten {
namespace checker {
namespace {

struct Reason {
  const char *cause;
  const char *wayOut;
};

Reason reasonFor(Doubt doubt) {
  switch (doubt) {
  case Doubt::Data:
    return {"its index, its length or a guard depends on values that are not known",
            "if they come from a file, name a small one with --args; else use compute-sanitizer"};
  case Doubt::UnknownSize:
    return {"the size of its memory is not known",
            "give --args, or name the file that allocates the memory"};
  case Doubt::UnknownPointer:
    return {"it goes through a pointer that is not known",
            "name the file that sets the pointer; a library's memory is not followed"};
  case Doubt::TooHard:
    return {"the solver gave up on it", "try smaller sizes with --args"};
  case Doubt::NotReached:
    return {"no run got to this kernel",
            "give --args that lead to its launch, and name all of the program's files"};
  case Doubt::NotFollowed:
    return {"this launch was not followed, being too long, too often repeated or under an unknown "
            "condition",
            "try --args for a shorter run"};
  case Doubt::UnknownShape:
    return {"the grid or the block of this launch is not known",
            "give the program's arguments and input files with --args"};
  case Doubt::DependsOnInputs:
    return {"it is at fault for some of the inputs that were assumed, but not for others",
            "give the real ones with --args"};
  }
  llvm_unreachable("a doubt has no case");
}

bool isAccess(const Node *node) {
  return node->isAny(Kind::Subscript, Operator::Dereference) && node->type &&
         node->type->kind != Type::Kind::Array;
}

} // namespace

Ledger::Spot Ledger::spotOf(Range where) {
  return {where ? std::string_view(where.file->path) : "", where.begin, where.end};
}

void Ledger::enter(const Inquiry &inquiry) {
  const Trace &trace = inquiry.trace;
  for (const Launch &launch : trace.launches) {
    if (!launch.run)
      continue;
    reachedKernels.insert(spotOf(launch.kernel->where));
    for (const Access &access : launch.run->accesses)
      accesses.insert(spotOf(access.node->location));
    for (const Node *node : launch.run->blindAccesses)
      accesses.insert(spotOf(node->location));
  }
  for (const Trespass &trespass : trace.trespasses)
    if (trespass.launch)
      reachedKernels.insert(spotOf(trespass.launch->kernel->where));
  for (const Transfer &transfer :
       llvm::concat<const Transfer>(trace.transfers, trace.pointerTransfers))
    copies.insert(spotOf(transfer.node->location));
  for (const Node *node : trace.blindTransfers) {
    copies.insert(spotOf(node->location));
    undecided.try_emplace(spotOf(node->location), node->location, Doubt::UnknownPointer);
  }
  for (const auto &[node, doubt] : inquiry.undecided)
    undecided.try_emplace(spotOf(node->location), node->location, doubt);

  for (const auto &[node, message] : trace.fileProblems)
    remarks.push_back({Diagnostic::Level::Remark, "input-file", node->location,
                       message + "; the sizes in it stay undecided"});
  if (trace.end == Trace::End::NeedsArguments && trace.lastStatement)
    remarks.push_back({Diagnostic::Level::Remark, "early-exit", trace.lastStatement->location,
                       "the program needs an argument here that --args does not give"});
  if (trace.end == Trace::End::GaveUp && trace.lastStatement && inquiry.findings.empty())
    remarks.push_back({Diagnostic::Level::Remark, "gave-up", trace.lastStatement->location,
                       "the check ends here, at its limit on work or at a jump back"});
  if (trace.earlyExit && !trace.usesDevice() && inquiry.findings.empty())
    remarks.push_back({Diagnostic::Level::Remark, "early-exit", trace.earlyExit->location,
                       "the program ends here before any launch; give --args that get past this"});
}

void Ledger::enterUnreached() {
  llvm::SetVector<const Decl *> unreached;
  for (const Decl *function : program.functions)
    if (function->isKernel && !reachedKernels.contains(spotOf(function->where))) {
      undecided.try_emplace(spotOf(function->where), function->where, Doubt::NotReached);
      unreached.insert(function);
    }
  for (std::size_t next = 0; next < unreached.size(); ++next)
    walk(unreached[next]->body, [&](const Node *node) {
      if (node->isAny(Kind::Call, Kind::Construct) && node->decl && node->decl->body)
        unreached.insert(node->decl);
      if (isAccess(node) && accesses.insert(spotOf(node->location)).second)
        unreachedAccesses.insert(spotOf(node->location));
    });
}

void Ledger::close(CheckResult &result, bool listsUndecided) {
  enterUnreached();
  std::set<Spot> kernels;
  for (const Decl *function : program.functions)
    if (function->isKernel)
      kernels.insert(spotOf(function->where));
  const auto shareOf = [&](const std::set<Spot> &spots) {
    return Share{static_cast<std::size_t>(llvm::count_if(spots,
                                                         [&](const Spot &spot) {
                                                           return !undecided.contains(spot) &&
                                                                  !unreachedAccesses.contains(spot);
                                                         })),
                 spots.size()};
  };
  result.tally = {{reachedKernels.size(), kernels.size()},
                  shareOf(accesses),
                  shareOf(copies),
                  undecided.size()};
  llvm::append_range(result.diagnostics, remarks);
  if (!listsUndecided)
    return;
  for (const auto &[where, doubt] : llvm::make_second_range(undecided)) {
    const auto [cause, wayOut] = reasonFor(doubt);
    result.diagnostics.push_back({Diagnostic::Level::Remark,
                                  "undecided",
                                  where,
                                  std::string("not decided: ") + cause,
                                  {{where, wayOut}}});
  }
}

} // namespace checker

Tally &Tally::operator+=(const Tally &other) {
  for (Share Tally::*share : {&Tally::kernels, &Tally::accesses, &Tally::copies}) {
    (this->*share).part += (other.*share).part;
    (this->*share).whole += (other.*share).whole;
  }
  undecided += other.undecided;
  return *this;
}

std::string summaryOf(std::size_t faults, const Tally &tally) {
  const auto outOf = [](const Share &share, const char *one, const char *many) {
    return llvm::formatv("{0} of {1} {2}", share.part, share.whole, share.whole == 1 ? one : many)
        .str();
  };
  std::string summary = "no fault found";
  if (faults != 0)
    summary = llvm::formatv("{0} fault{1} found", faults, faults == 1 ? "" : "s");
  else if (tally.accesses.part == 0 && tally.copies.part == 0 &&
           (tally.kernels.part == 0 || tally.accesses.whole != 0))
    summary = "nothing was checked";
  else if (tally.kernels.part == 0 && tally.kernels.whole != 0)
    summary = "no kernel was checked";
  summary += "; reached " + outOf(tally.kernels, "kernel", "kernels") + ", decided " +
             outOf(tally.accesses, "access", "accesses") + " and " +
             outOf(tally.copies, "copy", "copies");
  return tally.undecided == 0 ? summary : summary + " (--undecided lists what is left)";
}

} // namespace flatten

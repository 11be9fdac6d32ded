#include "check/Check.h"

#include "check/Ledger.h"
#include "check/Scenarios.h"
#include "check/output/Suppression.h"
#include "facts/Tree.h"

#include <llvm/ADT/StringRef.h>

namespace flatten {
namespace {

using namespace checker;

constexpr std::size_t mostRelatedInputs = 12;

/// The more specific questions come first, since only the first finding for a mistake is kept.
void askAboutLaunch(Inquiry &inquiry, const Launch &launch) {
  checkShape(inquiry, launch);
  if (!launch.run) {
    const auto isKnown = [](const Value &size) { return size.term->isExact; };
    const bool hasShape = llvm::all_of(launch.grid, isKnown) && llvm::all_of(launch.block, isKnown);
    inquiry.undecided[launch.node] = hasShape ? Doubt::NotFollowed : Doubt::UnknownShape;
    return;
  }
  auto earlier = std::exchange(inquiry.undecided, {});
  for (const Node *node : launch.run->blindAccesses)
    inquiry.undecided.emplace(node, Doubt::UnknownPointer);
  using Question = void (*)(Inquiry &, const Launch &, const Access &);
  for (const Question question :
       std::initializer_list<Question>{checkOverflow, checkPitchUnits, checkBounds, checkPitch,
                                       checkUnits, checkCollisions, checkStrides})
    for (const Access &access : launch.run->accesses)
      question(inquiry, launch, access);
  checkReplay(inquiry, launch);
  if (launch.replay.isComplete)
    std::erase_if(inquiry.undecided,
                  [&](const auto &entry) { return !launch.replay.inDoubt.contains(entry.first); });
  inquiry.undecided.merge(earlier);
}

void askAll(Inquiry &inquiry) {
  const Trace &trace = inquiry.trace;
  for (const Allocation &allocation : trace.allocations)
    checkOverflow(inquiry, allocation);
  using Question = void (*)(Inquiry &, const Transfer &);
  for (const Question question : std::initializer_list<Question>{
           checkOverflow, checkPitchUnits, checkPitch, checkBounds, checkUnits})
    for (const Transfer &transfer : trace.transfers)
      question(inquiry, transfer);
  for (const Transfer &transfer : trace.pointerTransfers)
    checkBounds(inquiry, transfer);
  for (const Trespass &trespass : trace.trespasses)
    checkSpace(inquiry, trespass);
  for (const Launch &launch : trace.launches)
    askAboutLaunch(inquiry, launch);
  for (const Launch &launch : trace.launches)
    checkCoverage(inquiry, launch);
  for (const Launch &launch : trace.launches)
    checkRaces(inquiry, launch);
}

void leaveUndecided(Inquiry &inquiry, llvm::function_ref<bool(const Finding &)> dependsOnInputs) {
  std::erase_if(inquiry.findings, [&](const Finding &finding) {
    if (!dependsOnInputs(finding))
      return false;
    if (finding.subject)
      inquiry.undecided[finding.subject] = Doubt::DependsOnInputs;
    return true;
  });
}

/// Drops those of the findings in question whose launch or transfer is in order for other inputs.
void confirm(const Program &program, const Run &run, Inquiry &inquiry, llvm::ArrayRef<Int> inputs,
             llvm::function_ref<bool(const Finding &)> isInQuestion) {
  if (llvm::none_of(inquiry.findings, isInQuestion))
    return;
  const Run other = runWithInputs(program, run.scenario, inputs);
  Inquiry second(*other.trace);
  askAll(second);
  std::set<const Node *> inOrder;
  for (const Launch &launch : other.trace->launches)
    if (launch.run)
      inOrder.insert(launch.node);
  for (const Transfer &transfer :
       llvm::concat<const Transfer>(other.trace->transfers, other.trace->pointerTransfers))
    inOrder.insert(transfer.node);
  for (const Finding &finding : second.findings)
    inOrder.erase(finding.subject);
  leaveUndecided(inquiry, [&](const Finding &finding) {
    return inOrder.contains(finding.subject) && isInQuestion(finding);
  });
}

/// `(n + 255) / 256`, `n / 256 + 1` or `ceil(n / 256.0)`: the launch is meant for any size.
bool roundsGridUp(const Launch &launch) {
  return llvm::any_of(launch.grid, [](const Value &size) {
    return findOrigin(size, [](const Origin &origin) {
      const auto isOneOf = [](const Origin *step, std::initializer_list<llvm::StringRef> ops) {
        while (step && step->kind == Origin::Kind::Definition)
          step = step->left.origin;
        return step && llvm::is_contained(ops, step->node->op);
      };
      const auto divides = [&](const Origin *step) { return isOneOf(step, {"/", ">>"}); };
      const auto adds = [&](const Origin *step) {
        return isOneOf(step, {"+", "-", "+=", "x++", "++x"});
      };
      return (divides(&origin) && origin.left.origin &&
              origin.left.origin->kind != Origin::Kind::Definition && adds(origin.left.origin)) ||
             (adds(&origin) && origin.node->op != "-" &&
              (divides(origin.left.origin) || divides(origin.right.origin))) ||
             (origin.node->is(Kind::Call) &&
              llvm::StringRef(libraryName(origin.node)).contains("ceil"));
    });
  });
}

/// A program may have limits that it does not state. A fault that lies beyond one is not reported.
void confirmForOtherInputs(const Program &program, const Run &run, Inquiry &inquiry) {
  const Trace &trace = *run.trace;
  const auto always = [](const Finding &) { return true; };
  const auto launchOf = [&](const Finding &finding) {
    const auto found = std::ranges::find(trace.launches, finding.subject, &Launch::node);
    return found == trace.launches.end() ? nullptr : &*found;
  };
  const auto mayNeedRoundSizes = [&](const Finding &finding) {
    const Launch *launch = launchOf(finding);
    // A round width is its own pitch, by chance.
    if (!launch || finding.diagnostic.name == "pitch")
      return finding.diagnostic.name != "pitch";
    const bool takesBlockSize = llvm::any_of(trace.inputs, [&](const AssumedInput &input) {
      return launch->block[0].term == input.value;
    });
    return takesBlockSize || asksForRoundInputs(program) ||
           (finding.diagnostic.name != "unreached" && !roundsGridUp(*launch));
  };
  // The sizes of a caller's memory, and those in its records, depend on each other.
  const auto restsOnCaller = [&](const Finding &finding) {
    return (finding.object && finding.object->space == Space::Unknown &&
            finding.diagnostic.name != "unreached") ||
           llvm::any_of(trace.inputs, [](const AssumedInput &input) {
             return input.parameter && input.parameter->kind == Decl::Kind::Field;
           });
  };
  // An index that overflows shows only that the inputs were too large.
  std::set<const Node *> overflowing;
  for (const Finding &finding : inquiry.findings)
    if (finding.diagnostic.name == "index-overflow" ||
        (finding.object && isBeyondInt(*finding.object)))
      overflowing.insert(finding.subject);
  // `(last - first) / 16`, for inputs in the wrong order
  for (const Launch &launch : trace.launches)
    for (const Value &size : launch.grid)
      if (size.term.constant() > INT32_MAX)
        overflowing.insert(launch.node);
  leaveUndecided(inquiry,
                 [&](const Finding &finding) { return overflowing.contains(finding.subject); });

  if (!asksForRoundInputs(program)) {
    confirm(program, run, inquiry, smallInputs, always);
    confirm(program, run, inquiry, largeInputs, always);
    confirm(program, run, inquiry, roundInputs, mayNeedRoundSizes);
  } else {
    confirm(program, run, inquiry, risingInputs, always);
  }
  confirm(program, run, inquiry, tinyInputs, [](const Finding &finding) {
    // The device's limits, and an array of a fixed size, are limits on the inputs.
    return finding.diagnostic.name == "launch-shape" ||
           (finding.diagnostic.name == "out-of-bounds" && finding.object->declaredType);
  });
  // `run(width, height, size)`: any of a routine's numbers may have to hold the others.
  if (run.scenario.entry != program.main && trace.inputs.size() > 2)
    for (std::size_t large = 0; large < std::min(trace.inputs.size(), mostRelatedInputs); ++large) {
      std::vector<Int> inputs;
      inputs.reserve(trace.inputs.size());
      for (std::size_t index = 0; index < trace.inputs.size(); ++index)
        inputs.push_back(index == large ? largeInputs.front()
                                        : smallInputs[index % smallInputs.size()]);
      confirm(program, run, inquiry, inputs, always);
    }
  confirm(program, run, inquiry, risingInputs, restsOnCaller);
  confirm(program, run, inquiry, equalInputs, [&](const Finding &finding) {
    return restsOnCaller(finding) || asksForRoundInputs(program);
  });
}

/// Drops the findings about launches that the program tries, to see whether the device takes them.
void excuseProbes(const Program &program, Scenario scenario, Inquiry &inquiry) {
  const auto isAboutShape = [](const Finding &finding) {
    return finding.diagnostic.name == "launch-shape";
  };
  if (llvm::none_of(inquiry.findings, isAboutShape))
    return;
  scenario.reportsRefusals = true;
  const std::set<const Node *> probes = probesIn(*execute(program, scenario), inquiry.trace);
  std::erase_if(inquiry.findings, [&](const Finding &finding) {
    return isAboutShape(finding) && probes.contains(finding.subject);
  });
}

/// On a system with heterogeneous memory management, kernels reach all host memory.
bool asksForPageableAccess(const Program &program) {
  return llvm::any_of(program.files, [](const auto &file) {
    return llvm::any_of(file->tokens, [&](const Token &token) {
      return token.kind == Token::Kind::Word && llvm::StringRef(file->text)
                                                    .slice(token.begin, token.end)
                                                    .ends_with("ageableMemoryAccess");
    });
  });
}

void examine(const Program &program, const Run &run, Inquiry &inquiry) {
  run.trace->mayShareHostMemory |= !run.trace->trespasses.empty() && asksForPageableAccess(program);
  askAll(inquiry);
  excuseProbes(program, run.scenario, inquiry);
  if (!run.trace->inputs.empty() && !inquiry.findings.empty())
    confirmForOtherInputs(program, run, inquiry);
}

bool isExplained(const Finding &finding, llvm::ArrayRef<Diagnostic> tableFaults) {
  std::vector<Range> places{finding.diagnostic.where};
  for (const Diagnostic::Note &note : finding.diagnostic.notes)
    places.push_back(note.where);
  const auto isAmongThem = [&](const Range &text) {
    return llvm::any_of(places, [&](const Range &place) { return text.contains(place); });
  };
  return llvm::any_of(tableFaults, [&](const Diagnostic &fault) {
    return fault.level == Diagnostic::Level::Warning &&
           (isAmongThem(fault.where) ||
            (finding.mayBeTableFault && llvm::any_of(fault.consequences, isAmongThem)));
  });
}

} // namespace

CheckResult check(const Program &program, const CheckOptions &options,
                  llvm::ArrayRef<Diagnostic> tableFaults) {
  CheckResult result;
  Ledger ledger(program);
  const auto collect = [&](Inquiry &inquiry) {
    for (Finding &finding : inquiry.findings)
      if (!isExplained(finding, tableFaults))
        result.diagnostics.push_back(std::move(finding.diagnostic));
  };
  for (const Decl *entry : entriesOf(program)) {
    if (!options.isThorough && entry != program.main)
      break;
    const Run run = firstRun(
        program, {.entry = entry, .words = options.arguments, .isThorough = options.isThorough});
    if (!options.isThorough && !run.trace->inputs.empty())
      break;
    Inquiry inquiry(*run.trace);
    examine(program, run, inquiry);
    ledger.enter(inquiry);
    collect(inquiry);
    if (!options.isThorough || !inquiry.findings.empty())
      continue;
    for (const Run &other : runsWithOptionalInputs(program, run)) {
      Inquiry second(*other.trace);
      examine(program, other, second);
      collect(second);
      if (!second.findings.empty())
        break;
    }
  }
  removeSuppressed(result.diagnostics);
  ledger.close(result, options.listsUndecided);
  if (!options.isThorough)
    std::erase_if(result.diagnostics, [](const Diagnostic &diagnostic) {
      return diagnostic.level == Diagnostic::Level::Remark;
    });
  return result;
}

} // namespace flatten

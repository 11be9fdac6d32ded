#include "check/Scenarios.h"

#include "analysis/Library.h"
#include "facts/Tree.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

namespace flatten::checker {
namespace {

constexpr unsigned mostArguments = 16;
constexpr std::size_t mostFlags = 3;
constexpr unsigned mostTrialsOfInputs = 40;

Run runOf(const Program &program, Scenario scenario) {
  std::unique_ptr<Trace> trace = execute(program, scenario);
  return {std::move(scenario), std::move(trace)};
}

bool isRefused(const Trace &trace) { return !trace.usesDevice() && trace.earlyExit != nullptr; }

/// What a program may demand of a number, nearest first.
std::vector<Int> alternativesTo(Int input) {
  const auto number = static_cast<std::uint64_t>(input);
  const Int odd = llvm::isPowerOf2_64(number) ? 0 : 1;
  return {
      llvm::alignTo(number, 32), llvm::PowerOf2Ceil(number), 64 - 3 * odd, 256, 32, 8 - odd, 2, 1};
}

/// Changes all inputs alike, and then one at a time for as long as that gets the program further.
Run passOwnTests(const Program &program, Run run) {
  unsigned trials = 0;
  const auto tryInputs = [&](std::vector<Int> inputs) {
    if (inputs == run.scenario.inputs || ++trials > mostTrialsOfInputs)
      return false;
    Scenario scenario = run.scenario;
    scenario.inputs = std::move(inputs);
    Run other = runOf(program, std::move(scenario));
    const Trace &before = *run.trace;
    const Trace &after = *other.trace;
    const bool isFurther = !isRefused(after) || (after.earlyExit != before.earlyExit &&
                                                 after.stepsTaken > before.stepsTaken);
    if (isFurther)
      run = std::move(other);
    return isFurther;
  };
  const auto improve = [&] {
    std::vector<Int> taken;
    for (const AssumedInput &input : run.trace->inputs)
      taken.push_back(input.value);
    // Those that the program has not yet asked for.
    std::vector<Int> all = taken;
    while (all.size() < mostArguments)
      all.push_back(run.scenario.inputs[all.size() % run.scenario.inputs.size()]);
    for (std::size_t choice = 0; choice < alternativesTo(1).size(); ++choice) {
      std::vector<Int> alike = all;
      for (std::size_t index = taken.size(); index-- > 0;) {
        std::vector<Int> one = all;
        one[index] = alike[index] = alternativesTo(taken[index])[choice];
        if (tryInputs(one))
          return true;
      }
      if (taken.size() > 1 && tryInputs(alike))
        return true;
    }
    return false;
  };
  while (isRefused(*run.trace) && improve())
    ;
  return run;
}

/// The most arguments that the program names one by one, as in `argv[3]`.
unsigned namedArgumentCount(const Program &program) {
  unsigned count = 1;
  walk(program, [&](const Node *node) {
    const Type *word = node->is(Kind::Subscript) ? node->type : nullptr;
    if (isPointer(word) && word->element->name == "char" && node->base()->is(Kind::Ref) &&
        node->base()->decl->kind == Decl::Kind::Parameter && node->index()->constant > 0 &&
        node->index()->constant < mostArguments)
      count = std::max<unsigned>(count, node->index()->constant.value_or(0) + 1);
  });
  return count;
}

/// `if (!strcmp(argv[i], "-n")) n = atoi(argv[++i]);`
std::set<std::string> flagsWithNumbers(const Program &program) {
  std::set<std::string> flags;
  walk(program, [&](const Node *node) {
    if (!node->is(Kind::If) || flags.size() == mostFlags)
      return;
    const Node *flag = findIn(node->condition(), [](const Node *part) {
      return part->text && part->text->starts_with('-');
    });
    if (flag && findIn(node->thenBranch(), [](const Node *part) {
          return calls(part,
                       {"atoi", "atol", "strtol", "strtoul", "std::stoi", "std::stoul", "sscanf"});
        }))
      flags.insert(flag->text.value_or(""));
  });
  return flags;
}

} // namespace

std::vector<const Decl *> entriesOf(const Program &program) {
  if (program.main && program.main->body)
    return {program.main};
  llvm::SetVector<const Decl *> launching;
  walk(program, [&](const Node *node) {
    if (node->function && node->function->onHost &&
        (node->is(Kind::Launch) || analysis::hasRole(node, analysis::Role::Launches)))
      launching.insert(node->function);
  });
  std::vector<const Decl *> entries;
  for (std::size_t next = 0; next < launching.size(); ++next) {
    const Decl *function = launching[next];
    // A lambda's variables are those of the function around it.
    bool isCalled = function->function != nullptr;
    if (isCalled)
      launching.insert(function->function);
    for (const Node *use : function->uses)
      if (use->isAny(Kind::Call, Kind::Construct) && use->function && use->function != function) {
        launching.insert(use->function);
        isCalled = true;
      }
    if (!isCalled && function->body)
      entries.push_back(function);
  }
  return entries;
}

Run runWithInputs(const Program &program, Scenario scenario, llvm::ArrayRef<Int> inputs) {
  scenario.inputs = inputs;
  return passOwnTests(program, runOf(program, std::move(scenario)));
}

Run firstRun(const Program &program, Scenario scenario) {
  scenario.inputs = llvm::ArrayRef(asksForRoundInputs(program) ? roundInputs : oddInputs);
  Run best = runOf(program, scenario);
  if (!scenario.isThorough)
    return best;
  const auto wantsMore = [](const Trace &trace) {
    return trace.end == Trace::End::NeedsArguments ||
           (trace.end == Trace::End::Returned && !trace.usesDevice() && trace.transfers.empty());
  };
  const bool takesArguments =
      scenario.entry == program.main && !scenario.words &&
      llvm::any_of(program.main->parameters, [](const Decl *own) { return !own->uses.empty(); });
  while (takesArguments && wantsMore(*best.trace) && ++scenario.argumentCount <= mostArguments) {
    Run run = runOf(program, scenario);
    if (!wantsMore(*run.trace) || run.trace->inputs.size() > best.trace->inputs.size() ||
        (best.trace->end == Trace::End::NeedsArguments && run.trace->end == Trace::End::Returned))
      best = std::move(run);
  }
  best = passOwnTests(program, std::move(best));
  if (!best.trace->inputs.empty() && llvm::any_of(best.trace->objects, isBeyondInt))
    return runWithInputs(program, best.scenario,
                         asksForRoundInputs(program) ? modestRoundInputs : modestInputs);
  return best;
}

bool isBeyondInt(const Object &object) { return object.size.term.constant() > INT32_MAX; }

std::vector<Run> runsWithOptionalInputs(const Program &program, const Run &first) {
  std::vector<Run> runs;
  if (first.scenario.words || first.scenario.entry != program.main)
    return runs;
  const auto add = [&](Scenario scenario) {
    Run run = passOwnTests(program, runOf(program, std::move(scenario)));
    if (run.trace->inputs.size() > first.trace->inputs.size())
      runs.push_back(std::move(run));
  };
  Scenario scenario = first.scenario;
  scenario.argumentCount = std::max(scenario.argumentCount, namedArgumentCount(program));
  scenario.triesOptions = findIn(program, [](const Node *node) {
                            return calls(node, {"getopt", "getopt_long"});
                          }) != nullptr;
  if (scenario.argumentCount != first.scenario.argumentCount || scenario.triesOptions)
    add(scenario);
  for (const std::string &flag : flagsWithNumbers(program)) {
    scenario = first.scenario;
    scenario.argumentCount += 2;
    scenario.flag = flag;
    add(scenario);
  }
  return runs;
}

bool asksForRoundInputs(const Program &program) {
  return findIn(program, [](const Node *node) {
    return node->text &&
           llvm::any_of(std::array{"multiple of", "multiples of", "divisible by", "power of 2",
                                   "power of two", "powers of 2"},
                        [&](const char *words) {
                          return llvm::StringRef(*node->text).contains_insensitive(words);
                        });
  });
}

} // namespace flatten::checker

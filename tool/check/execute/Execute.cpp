#include "check/execute/Execute.h"

#include "check/execute/Executor.h"

namespace flatten::checker {
namespace {

/// In nodes evaluated.
constexpr unsigned fuelPerProgram = 400'000;
constexpr unsigned mostArguments = 16;

Space spaceOfStatic(const Decl *variable) {
  if (variable->isManaged)
    return Space::Managed;
  const bool inDeviceCode = variable->function && !variable->function->onHost;
  return variable->onDevice || inDeviceCode ? Space::Device : Space::Host;
}

} // namespace

bool isInDoubt(const Decl *decl) {
  const bool hasBody = decl->kind == Decl::Kind::Function && decl->body != nullptr;
  const Range text = hasBody ? decl->body->location : decl->where;
  return text && llvm::is_contained(text.file->inactive, text);
}

void Executor::createStaticVariables() {
  std::vector<std::pair<const Decl *, Place>> created;
  for (const Decl *variable : program.variables) {
    const bool isStatic = variable->kind == Decl::Kind::Global || variable->isStaticLocal;
    if (!isStatic || variable->isShared || !variable->isDefined)
      continue;
    const Place place = machine.createVariable(variable->type, nullptr, variable);
    statics[variable] = isReference(variable->type) ? machine.unknown() : place.address;
    created.emplace_back(variable, place);
  }
  for (const auto &[variable, place] : created) {
    const Node *declaration = variable->body;
    if (variable->isStaticLocal)
      declaration = variable->function && variable->function->body
                        ? findIn(variable->function->body,
                                 [&](const Node *node) {
                                   return node->is(Kind::Declare) && node->decl == variable;
                                 })
                        : nullptr;
    if (isInDoubt(variable))
      machine.escape(place.address.term);
    else if (!declaration || declaration->children.empty())
      machine.zero(place.address.term, variable->type->size);
    else if (!variable->isStaticLocal || !findIn(declaration, [](const Node *node) {
               return node->is(Kind::Call) || node->is(Kind::Assign);
             }))
      initialize(place, (*declaration)[0], declaration);
    machine.objectAt(place.address.term).space = spaceOfStatic(variable);
  }
}

void Executor::runMain() {
  frames.emplace_back();
  findLaunchingCode();
  findRecordsWithDestructors();
  createStaticVariables();
  const Value arguments[] = {{environment.argumentCount}, environment.createArguments(machine)};
  invoke(program.main->body, {program.main}, arguments);
}

std::unique_ptr<Trace> execute(const Program &program, llvm::ArrayRef<Int> inputs,
                               Refusals refusals) {
  unsigned fuel = fuelPerProgram;
  for (unsigned argumentCount = 1;; ++argumentCount) {
    auto trace = std::make_unique<Trace>();
    Machine machine(*trace, fuel);
    Environment environment{.argumentCount = argumentCount,
                            .inputs = inputs,
                            .reportsRefusals = refusals == Refusals::Reported};
    Executor(program, machine, environment).runMain();
    if (machine.fuel == 0 && trace->end == Trace::End::Returned)
      trace->end = Trace::End::GaveUp;
    else if (machine.fuel != 0)
      fuel = machine.fuel;

    const bool wantsMore =
        trace->end == Trace::End::NeedsArguments ||
        (trace->end == Trace::End::Returned && trace->launches.empty() && trace->transfers.empty());
    if (!wantsMore || program.main->parameters.empty() || argumentCount == mostArguments)
      return trace;
  }
}

} // namespace flatten::checker

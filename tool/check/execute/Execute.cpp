#include "check/execute/Execute.h"

#include "analysis/Expressions.h"
#include "check/execute/Executor.h"
#include "check/execute/Vectors.h"

namespace flatten::checker {
namespace {

/// In nodes evaluated.
constexpr unsigned fuelPerProgram = 400'000;
constexpr unsigned quickAllowance = 50'000;
constexpr unsigned thoroughAllowance = 300'000;
constexpr unsigned allowanceForRealArguments = 1'500'000;
constexpr unsigned deepestAssumedRecord = 2;

Space spaceOfStatic(const Decl *variable) {
  if (variable->isManaged)
    return Space::Managed;
  const bool inDeviceCode = variable->function && !variable->function->onHost;
  return variable->onDevice || inDeviceCode ? Space::Device : Space::Host;
}

/// `static int *next = arena;`
bool dependsOnMoment(const Node *node) {
  return node->isAny(Kind::Call, Kind::Construct, Kind::Assign, Kind::New, Kind::This) ||
         (node->is(Kind::Ref) && !node->constant);
}

/// An enumeration is an integer too, but with a name of its own.
bool isCount(const Type *type) {
  llvm::StringRef name = type->name;
  name.consume_front("unsigned ");
  return name == "int" || name == "long" || name == "long long";
}

bool isBeforeArrow(const Node *use) {
  return use->parent->is(Operator::Dereference) && use->parent->isImplicit;
}

/// The constructor that every object has been made with, if the class leaves no choice.
const Decl *onlyConstructorOf(const Program &program, const Type *record) {
  const Decl *only = nullptr;
  for (const Decl *function :
       llvm::concat<const Decl *const>(program.functions, program.prototypes)) {
    if (!function->isConstructor || function->record->name != record->name ||
        (function->parameters.size() == 1 &&
         withoutReference(function->parameters[0]->type)->name == record->name))
      continue;
    if (only || !function->body)
      return nullptr;
    only = function;
  }
  return only;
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
    if (!declaration || declaration->children.empty())
      machine.zero(place.address.term, variable->type->size);
    else if (variable->isStaticLocal && findIn(declaration, dependsOnMoment))
      pendingStatics.insert(variable);
    else
      initialize(place, (*declaration)[0], declaration);
    machine.objectAt(place.address.term).space = spaceOfStatic(variable);
    // Another routine of a library may have set it.
    if (isInDoubt(variable) || (!program.main && !withoutExtents(variable->type)->isConst))
      machine.escape(place.address.term);
    machine.memory.markUsed(place.address.term->value);
  }
}

void Executor::assume(const Place &place, const Decl *name, unsigned depthLeft) {
  const Type *type = place.type;
  const auto createPointee = [&](Space space, const Type *declaredType, Value size) {
    const Term address = machine.create({.space = space,
                                         .name = name->name,
                                         .where = name->where,
                                         .declaredType = declaredType,
                                         .size = std::move(size)});
    machine.store({place.address, &pointerType}, {address});
    return Place{{address}, declaredType};
  };
  const Type *pointee = isPointer(type) ? type->element : nullptr;
  if (isCount(type)) {
    machine.store(place, {environment.takeInput(machine, nullptr, name)});
  } else if (type->kind == Type::Kind::Vector && !isAggregate(type->element)) {
    const Int count = environment.takeInput(machine, nullptr, name);
    createPointee(Space::Host, nullptr, {count * type->element->size});
    machine.memory.markUsed(machine.trace.objects.back().id);
    machine.store(vectorSize(place), {count});
  } else if (pointee && depthLeft != 0 && pointee->size != 0 && !isReference(type) &&
             pointee->kind == Type::Kind::Record && llvm::any_of(name->uses, isBeforeArrow)) {
    assume(createPointee(Space::Unknown, pointee, machine.unknown()), name, depthLeft);
  } else if (isReference(type) && depthLeft != 0 && pointee->size != 0) {
    assume(createPointee(Space::Unknown, pointee, {pointee->size}), name, depthLeft);
  } else if (pointee && pointee->kind != Type::Kind::Function) {
    createPointee(Space::Unknown, nullptr, machine.unknown());
  } else if (type->kind == Type::Kind::Record && !type->isLibrary && !type->isUnion &&
             type->isTrivial && depthLeft != 0) {
    // A class with constructors keeps relations among its members.
    for (const Decl *field : type->fields)
      assume(place.member(field), field, depthLeft - 1);
  }
}

void Executor::callFromOutside(const Decl *function, const Value &self) {
  std::vector<Value> arguments;
  for (const Decl *parameter : function->parameters) {
    const Place place = machine.createVariable(parameter->type, function->body);
    assume(place, parameter, deepestAssumedRecord);
    arguments.push_back(isAggregate(place.type) ? place.address : machine.load(place));
  }
  invoke(function->body, {function, {}, self}, arguments);
}

Value Executor::assumeObject(const Decl *method) {
  const Place object{{machine.create({.space = Space::Unknown, .size = machine.unknown()})},
                     method->record};
  const Decl *constructor = method->record && !method->isConstructor
                                ? onlyConstructorOf(program, method->record)
                                : nullptr;
  if (!constructor)
    return object.address;
  callFromOutside(constructor, object.address);
  // Any other member function may have run since.
  for (const Decl *field : method->record->fields) {
    const bool mayChange = llvm::any_of(field->uses, [](const Node *use) {
      return use->function && !use->function->isConstructor && !use->function->isDestructor &&
             analysis::accessOf(use) != analysis::Access::Read;
    });
    const Place member = object.member(field);
    if (mayChange || (isPointer(field->type) && machine.load(member).term == 0))
      machine.forget(member.address.term, storageSizeOf(field->type));
  }
  for (const unsigned id : machine.reachableFrom(object.address.term))
    if (id != object.address.term->value)
      machine.memory.forget(id);
  return object.address;
}

void Executor::runEntry() {
  frames.emplace_back();
  findLaunchingCode();
  findDestructors();
  createStaticVariables();
  const Scenario &scenario = environment.scenario;
  if (scenario.entry != program.main)
    return callFromOutside(scenario.entry, assumeObject(scenario.entry));
  const Value arguments[] = {{scenario.words ? scenario.words->size() + 1 : scenario.argumentCount},
                             environment.createArguments(machine)};
  invoke(program.main->body, {program.main}, arguments);
}

std::unique_ptr<Trace> execute(const Program &program, const Scenario &scenario) {
  auto trace = std::make_unique<Trace>();
  Machine machine(*trace, fuelPerProgram);
  machine.allowance = scenario.words        ? allowanceForRealArguments
                      : scenario.isThorough ? thoroughAllowance
                                            : quickAllowance;
  Environment environment(scenario);
  Executor(program, machine, environment).runEntry();
  if (machine.fuel == 0 && trace->end == Trace::End::Returned)
    trace->end = Trace::End::GaveUp;
  trace->stepsTaken = fuelPerProgram - machine.fuel;
  return trace;
}

} // namespace flatten::checker

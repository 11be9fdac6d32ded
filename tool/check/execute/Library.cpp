// The C and C++ libraries: allocation, memory and arithmetic.
#include "check/execute/Library.h"

#include "check/execute/Operators.h"
#include "facts/Tree.h"

#include <llvm/ADT/StringSwitch.h>

#include <cmath>

namespace flatten::checker {
namespace {

bool isOneOf(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

bool isWarpBarrier(llvm::StringRef name) {
  return name.starts_with("__") && !name.starts_with("__syncthreads") &&
         !name.starts_with("__barrier");
}

std::optional<Value> runMemoryCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  const llvm::StringRef name = call.name();
  if (isOneOf(name, {"malloc", "aligned_alloc", "memalign"}))
    return Value{machine.allocate(Space::Host, call[call.arguments.size() - 1], call.node)};
  if (name == "calloc") {
    const Value size = machine.derive(call.node, call[0].term * call[1].term, call[0], call[1]);
    Value address{machine.allocate(Space::Host, size, call.node)};
    if (address.term.is(Op::Address))
      machine.zero(address.term, size.term);
    return address;
  }
  if (name == "posix_memalign") {
    machine.store(call.pointee(0), {machine.allocate(Space::Host, call[2], call.node)});
    return Value{0};
  }
  if (name == "free") {
    if (const auto target = machine.targetOf(call[0].term);
        !target || target->object->space == Space::Host)
      machine.release(call[0].term, call.node);
    return Value{};
  }
  if (isOneOf(name, {"memcpy", "memmove", "__builtin_memcpy", "__builtin_memmove"})) {
    machine.touchBytes(call[1], call[2].term, call.node, Access::Kind::Read);
    machine.touchBytes(
        call[0], call[2].term, call.node, Access::Kind::Write,
        machine.memory.freshUnknown({call[1].term.is(Op::Address) ? call[1].term[0] : 0}));
    machine.copy(call[0].term, call[1].term, call[2].term);
    return call[0];
  }
  if (name == "memset" || name == "__builtin_memset") {
    machine.touchBytes(call[0], call[2].term, call.node, Access::Kind::Write, call[1].term);
    machine.fill(call[0].term, call[1].term, call[2].term);
    return call[0];
  }
  if (call.has(Role::Swaps) && call.arguments.size() == 2) {
    const auto valueAt = [&](const Place &place) {
      return isAggregate(place.type) ? place.address : machine.load(place);
    };
    const Place spare = machine.createVariable(call.pointee(0).type, call.node);
    machine.assign(spare, valueAt(call.pointee(0)));
    machine.assign(call.pointee(0), valueAt(call.pointee(1)));
    machine.assign(call.pointee(1), valueAt(spare));
    return Value{};
  }
  if ((call.has(Role::PassesOn) || name == "std::addressof") && call.arguments.size() == 1)
    return call.arguments[0];
  return std::nullopt;
}

std::optional<Value> runIntegerCall(const LibraryCall &call, llvm::StringRef name) {
  const Type *type = withoutReference(call.function->type);
  const std::size_t count = call.arguments.size();
  if (!isInteger(type) || count == 0 || !isInteger(call.argumentNode(0)->converted))
    return std::nullopt;
  const auto operand = [&](std::size_t index) {
    return convert(call.machine, call.node, {call[index], call.argumentNode(index)->converted},
                   type);
  };
  Term result;
  if (count == 2 && isOneOf(name, {"min", "umin", "llmin", "ullmin"}))
    result = minimum(operand(0).term, operand(1).term);
  else if (count == 2 && isOneOf(name, {"max", "umax", "llmax", "ullmax"}))
    result = maximum(operand(0).term, operand(1).term);
  else if (count == 3 && name == "clamp")
    result = minimum(maximum(call[0].term, call[1].term), call[2].term);
  else if (isOneOf(name, {"abs", "labs", "llabs"}))
    result = maximum(call[0].term, -call[0].term);
  else if (isOneOf(name, {"__mul24", "__umul24"}))
    result = call[0].term * call[1].term;
  else if (name == "__builtin_expect")
    result = call[0].term;
  else
    return std::nullopt;
  return call.returning(
      call.machine.deriveInteger(call.node, result, type, call[0], call[count - 1]));
}

std::optional<Value> runFloatingCall(const LibraryCall &call, llvm::StringRef name) {
  const Type *type = withoutReference(call.function->type);
  std::vector<double> x;
  for (std::size_t index = 0; index < call.arguments.size() && isFloating(type); ++index) {
    const Type *given = call.argumentNode(index)->converted;
    const Term term = isInteger(given) || isFloating(given) ? call[index].term : unknown(0);
    if (!term.constant() && !term.is(Op::Real))
      return std::nullopt;
    x.push_back(term.constant() ? static_cast<double>(term->value) : term->real);
  }
  if (x.empty())
    return std::nullopt;
  name.consume_back("f");
  name.consume_front("__");
  const auto result = llvm::StringSwitch<std::optional<double>>(name)
                          .Case("ceil", std::ceil(x[0]))
                          .Case("floor", std::floor(x[0]))
                          .Case("round", std::round(x[0]))
                          .Case("sqrt", std::sqrt(x[0]))
                          .Case("log2", std::log2(x[0]))
                          .Case("log", std::log(x[0]))
                          .Case("log10", std::log10(x[0]))
                          .Case("exp", std::exp(x[0]))
                          .Case("cbrt", std::cbrt(x[0]))
                          .Cases({"abs", "fabs"}, std::fabs(x[0]))
                          .Case("pow", std::pow(x[0], x.back()))
                          .Cases({"min", "fmin"}, std::fmin(x[0], x.back()))
                          .Cases({"max", "fmax"}, std::fmax(x[0], x.back()))
                          .Default(std::nullopt);
  if (!result)
    return std::nullopt;
  return call.returning(
      call.machine.derive(call.node, rounded(*result, type), call[0], call[x.size() - 1]));
}

} // namespace

const Node *LibraryCall::argumentNode(std::size_t index) const {
  const auto nodes = argumentsOf(node);
  return index < nodes.size() ? nodes[index] : node;
}

Value LibraryCall::operator[](std::size_t index) const {
  if (index >= arguments.size())
    return machine.unknown();
  const Type *type =
      index < function->parameters.size() ? function->parameters[index]->type : nullptr;
  return isReference(type) && !isAggregate(type->element) ? machine.load(pointee(index))
                                                          : arguments[index];
}

Place LibraryCall::pointee(std::size_t index) const {
  if (index >= arguments.size())
    return {machine.unknown(), &sizeType};
  const Type *type = index < function->parameters.size() ? function->parameters[index]->type
                                                         : argumentNode(index)->converted;
  return {arguments[index], isPointer(type) ? type->element : type, argumentNode(index)};
}

Value LibraryCall::returning(const Value &value) const {
  if (!isReference(function->type))
    return value;
  const Place temporary = machine.createVariable(function->type->element, node);
  machine.store(temporary, value);
  return temporary.address;
}

Value LibraryCall::inRecord(const Value &number) const {
  const Place record = machine.createVariable(function->type, node);
  machine.store({record.address, &sizeType}, number);
  return record.address;
}

std::optional<Value> runLibraryCall(const LibraryCall &call) {
  for (const auto model :
       {runContainerCall, runMemoryCall, runCudaCall, runTransferCall, runInputCall, runVectorCall,
        runTextCall, runStreamCall, runOptionCall, runRuntimeCall})
    if (std::optional<Value> result = model(call))
      return result;
  llvm::StringRef name = call.name();
  name.consume_front("std::");
  const std::optional<Value> integer = runIntegerCall(call, name);
  return integer ? integer : runFloatingCall(call, name);
}

Role rolesOfUnseen(const Node *call) {
  return call->decl && call->decl->isLibrary ? analysis::rolesOf(call) : Role::Unknown;
}

Value resultOfUnseenCall(Machine &machine, const Node *call, llvm::ArrayRef<Term> arguments) {
  const Role roles = rolesOfUnseen(call);
  const bool isLibrary = call->decl != nullptr && call->decl->isLibrary;
  // Plain mathematics, as opposed to whatever may exchange values between threads or wait for them.
  const bool isMathematics = isLibrary && isFloating(call->type) &&
                             !hasAny(roles, Role::Barrier | Role::Fence | Role::Atomic);
  if (machine.device && !isMathematics) {
    if (hasAny(roles, Role::Unknown | Role::Barrier))
      machine.synchronize(hasAny(roles, Role::Unknown) || !isWarpBarrier(call->decl->name));
    if (hasAny(roles, Role::Unknown | Role::Fence))
      machine.device->run.ordersThreads = true;
  }
  // Calls succeed, but `cudaStreamQuery` may also say "not yet".
  const bool isQuery = hasAny(roles, Role::TellsProgress) && !hasAny(roles, Role::Unknown);
  if (isLibrary && analysis::isStatusType(call->type) && !isQuery)
    return {0};
  if (!isMathematics)
    return machine.unknown();
  const llvm::StringRef name = call->decl->qualifiedName;
  const bool keepsDifferences = llvm::any_of(std::array{"sqrt", "exp", "log", "sin", "cos", "pow"},
                                             [&](const char *part) { return name.contains(part); });
  return keepsDifferences ? Value{machine.memory.freshUnknown(arguments)}
                          : lossyResult(machine, arguments);
}

} // namespace flatten::checker

// CUDA's allocation calls, vector types, device queries and atomics. Every call succeeds.
#include "check/execute/Library.h"
#include "check/execute/Limits.h"
#include "facts/Tokens.h"
#include "facts/Tree.h"

#include <llvm/ADT/StringSwitch.h>

namespace flatten::checker {
namespace {

const Value success{0};
constexpr Int invalidConfiguration = 9;
/// Those of an H100. A fault on one real device is a fault.
constexpr Int multiprocessors = 132;

/// `rows[i]` for `(void **)&rows[i]`.
std::string nameOfResult(const LibraryCall &call) {
  const Node *argument = withoutCasts(call.argumentNode(0));
  const Range range = argument->is(Operator::AddressOf) ? (*argument)[0]->range : Range();
  return std::string(spelling(range));
}

Value allocatePitched(const LibraryCall &call, const Value &width, const Value &height,
                      const Value &depth, const Place &pointer, const Place &pitchResult) {
  Machine &machine = call.machine;
  const Term pitch = limits::pitchAlignment *
                     quotient(width.term + limits::pitchAlignment - 1, limits::pitchAlignment);
  const Value rows = machine.derive(call.node, height.term * depth.term, height, depth);
  const Term address =
      machine.allocate(Space::Device, machine.derive(call.node, pitch * rows.term, width, rows),
                       call.node, nameOfResult(call));
  const Value pitchValue = machine.derive(call.node, pitch);
  if (address.is(Op::Address) && width.term.constant() > 0 && rows.term.constant() > 0)
    machine.objectAt(address).pitched = {width.term->value,
                                         height.term->value,
                                         depth.term->value,
                                         pitch->value,
                                         call.name() == "cudaMalloc3D",
                                         pitchValue.origin};
  machine.store(pointer, {address});
  machine.store(pitchResult, pitchValue);
  return success;
}

std::optional<Value> runAllocation(const LibraryCall &call) {
  Machine &machine = call.machine;
  const llvm::StringRef name = call.name();
  if (name == "cudaMallocPitch")
    return allocatePitched(call, call[2], call[3], {1}, call.pointee(0), call.pointee(1));
  if (name == "cudaMalloc3D") {
    const Place result = call.pointee(0);
    const auto extent = [&](const char *field) {
      return machine.load(call.pointee(1).member(field));
    };
    machine.store(result.member("xsize"), extent("width"));
    machine.store(result.member("ysize"), extent("height"));
    return allocatePitched(call, extent("width"), extent("height"), extent("depth"),
                           result.member("ptr"), result.member("pitch"));
  }
  if (call.has(Role::Registers)) {
    for (const unsigned id : objectsIn(call[0].term))
      machine.trace.objects[id].space = Space::Pinned;
    return success;
  }
  if (name == "cudaHostGetDevicePointer" || name == "cudaGetSymbolAddress") {
    machine.store(call.pointee(0), call.arguments[1]);
    return success;
  }
  const auto space = llvm::StringSwitch<std::optional<Space>>(name)
                         .Cases({"cudaMalloc", "cudaMallocAsync"}, Space::Device)
                         .Case("cudaMallocManaged", Space::Managed)
                         .Cases({"cudaMallocHost", "cudaHostAlloc"}, Space::Pinned)
                         .Default(std::nullopt);
  if (!space)
    return std::nullopt;
  machine.store(call.pointee(0),
                {machine.allocate(*space, call[1], call.node, nameOfResult(call))});
  return success;
}

/// `dim3(x, y, z)`, `make_int2(x, y)` and `make_cudaExtent(w, h, d)` take their fields in order.
std::optional<Value> runRecordMaker(const LibraryCall &call) {
  Machine &machine = call.machine;
  const bool isConstructor = call.name() == "dim3::dim3";
  const Type *type = isConstructor ? call.function->record : call.function->type;
  if ((!isConstructor && !call.name().starts_with("make_")) || type->kind != Type::Kind::Record ||
      type->fields.size() != call.arguments.size())
    return std::nullopt;
  const Place record = isConstructor ? call.object() : machine.createVariable(type, call.node);
  const bool isInLaunch = call.node->parent && call.node->parent->is(Kind::Launch);
  for (auto [index, field] : llvm::enumerate(type->fields)) {
    const Node *argument = call.argumentNode(index);
    const bool isLiteral = argument->is(Kind::Literal) || argument->is(Kind::Ref);
    machine.store(record.member(field), isLiteral && !argument->isImplicit && !isInLaunch
                                            ? machine.define(argument, call[index])
                                            : call[index]);
  }
  return record.address;
}

Value describeDevice(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Place properties = call.pointee(0);
  machine.escape(properties.address.term);
  machine.store(properties.member("multiProcessorCount"), {multiprocessors});
  machine.store(properties.member("warpSize"), {limits::warpSize});
  machine.store(properties.member("maxThreadsPerBlock"), {limits::threadsPerBlock});
  return success;
}

/// On the device, the first argument is the only memory that these touch.
std::optional<Value> runDeviceIntrinsic(const LibraryCall &call) {
  Machine &machine = call.machine;
  const llvm::StringRef name = call.name();
  if (name == "__ldg" && !isAggregate(call.pointee(0).type))
    return machine.load(call.pointee(0));
  if (!call.has(Role::Atomic) || call.arguments.empty() || !machine.device)
    return std::nullopt;
  Place target = call.pointee(0);
  if (target.node->is(Operator::AddressOf))
    target.node = (*target.node)[0];
  machine.store(target, machine.unknown(), Access::Kind::Atomic);
  if (name.starts_with("atomicCAS") || name.starts_with("atomicExch"))
    machine.device->run.ordersThreads = true;
  return machine.unknown();
}

} // namespace

Value Environment::readLaunchError(Machine &machine) const {
  if (!reportsRefusals || hasLaunchError == 0)
    return success;
  if (machine.records() && !machine.trace.launches.empty())
    machine.trace.launches.back().isErrorRead = true;
  return {select(hasLaunchError, invalidConfiguration, 0)};
}

std::optional<Value> runCudaCall(const LibraryCall &call) {
  const llvm::StringRef name = call.name();
  for (const auto model : {runAllocation, runRecordMaker, runDeviceIntrinsic})
    if (std::optional<Value> result = model(call))
      return result;
  if (name == "cudaGetDeviceProperties")
    return describeDevice(call);
  if (call.has(Role::TellsError)) {
    Value error = call.environment.readLaunchError(call.machine);
    if (name == "cudaGetLastError")
      call.environment.hasLaunchError = 0;
    return error;
  }
  if (name == "cudaFuncSetAttribute")
    call.machine.trace.raisesSharedLimit = true;
  return std::nullopt;
}

} // namespace flatten::checker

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
                                         pitchValue.origin,
                                         call.node};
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
    machine.trace.mayShareHostMemory |= !machine.targetOf(call[0].term);
    for (const unsigned id : objectsIn(call[0].term))
      machine.trace.objects[id].space = Space::Pinned;
    return success;
  }
  if (name == "cudaFree" || name == "cudaFreeHost") {
    // The wrong one of the two fails, and leaves the memory.
    const std::optional<Target> target = machine.targetOf(call[0].term);
    if (!target || (target->object->space != Space::Host &&
                    (target->object->space == Space::Pinned) == (name == "cudaFreeHost")))
      machine.release(call[0].term, call.node);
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
  machine.store(properties.member("sharedMemPerBlock"), {limits::sharedBytes});
  machine.store(properties.member("maxThreadsPerMultiProcessor"), {2 * limits::threadsPerBlock});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Int offset = axis * intType.size;
    machine.store(properties.member("maxGridSize").at(offset, &intType), {limits::gridSize[axis]});
    machine.store(properties.member("maxThreadsDim").at(offset, &intType),
                  {limits::blockSize[axis]});
  }
  return success;
}

/// What an atomic function leaves in place of an integer.
Term updated(const LibraryCall &call, const Term &old) {
  const Term operand = call[1].term;
  if (!old.constant() || !operand.constant())
    return call.machine.unknown().term;
  return llvm::StringSwitch<Term>(call.name())
      .StartsWith("atomicAdd", old + operand)
      .StartsWith("atomicSub", old - operand)
      .StartsWith("atomicMin", minimum(old, operand))
      .StartsWith("atomicMax", maximum(old, operand))
      .StartsWith("atomicAnd", bitwise(Op::BitAnd, old, operand))
      .StartsWith("atomicOr", bitwise(Op::BitOr, old, operand))
      .Default(call.machine.unknown().term);
}

/// The threads in a block or in a tile within one warp, which are the groups that are followed.
std::optional<Term> sizeOfGroup(const Type *group, const Term &blockSize) {
  const auto [name, arguments] = llvm::StringRef(group ? group->name : "").split('<');
  if (name.ends_with("::thread_block"))
    return blockSize;
  unsigned size = 0;
  llvm::StringRef rest = arguments;
  if (!name.contains("thread_block_tile") || rest.consumeInteger(10, size) || size == 0 ||
      size > limits::warpSize)
    return std::nullopt;
  return size;
}

std::optional<Value> runGroupCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  if (!machine.device || !call.name().starts_with("cooperative_groups::"))
    return std::nullopt;
  const llvm::StringRef name = call.function->name;
  const Axes &thread = machine.device->run.threadIndex;
  const std::array<Value, 3> &block = machine.device->launch->block;
  const Term blockSize = block[0].term * block[1].term * block[2].term;
  // A group's type says all about it.
  if (sizeOfGroup(call.function->type, blockSize) ||
      (call.function->isConstructor && sizeOfGroup(call.function->record, blockSize)))
    return machine.createVariable(&sizeType, call.node).address;
  const Type *group = call.function->record;
  if (!call.node->children.empty() && (!group || call.node->hasObject))
    group = call.node->children.front()->type;
  const std::optional<Term> size = sizeOfGroup(group, blockSize);
  if (!size)
    return std::nullopt;
  if (name == "thread_rank")
    return Value{
        remainder(thread[0] + block[0].term * (thread[1] + block[1].term * thread[2]), *size)};
  if (name == "size" || name == "num_threads")
    return Value{*size};
  if (name != "sync" && !name.starts_with("shfl"))
    return std::nullopt;
  machine.synchronize(llvm::StringRef(group->name).ends_with("::thread_block"));
  return machine.unknown();
}

/// `__shfl_sync` and its like, for a single thread.
std::optional<Value> runShuffle(const LibraryCall &call) {
  Machine &machine = call.machine;
  llvm::StringRef name = call.name();
  if (!machine.device || !machine.device->observer || !name.consume_front("__shfl") ||
      !name.consume_back("_sync"))
    return std::nullopt;
  const Axes &thread = machine.device->run.threadIndex;
  const std::array<Value, 3> &block = machine.device->launch->block;
  const Int lane = (thread[0] + block[0].term * (thread[1] + block[1].term * thread[2]))->value %
                   limits::warpSize;
  const std::optional<Int> given = call[2].term.constant();
  const std::optional<Int> width = call[3].term.constant();
  if (!given || !width || *given < 0 || *width <= 0)
    return std::nullopt;
  const Int first = lane / *width * *width;
  const Int wanted = llvm::StringSwitch<Int>(name)
                         .Case("_xor", lane ^ *given)
                         .Case("_up", lane - *given)
                         .Case("_down", lane + *given)
                         .Default(first + *given % *width);
  // A butterfly may reach into an earlier group.
  const bool isValid = wanted < first + *width && (wanted >= first || name == "_xor");
  const std::optional<Term> value =
      machine.device->observer->exchange(call.node, call[1].term, isValid ? wanted : lane);
  return value ? Value{*value} : machine.unknown();
}

/// Drawing a number updates the generator's state, which a block shares only for MTGP32.
std::optional<Value> runRandomCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  if (!machine.device || !call.name().starts_with("curand") || call.arguments.size() != 1)
    return std::nullopt;
  const Place state = call.pointee(0);
  const llvm::StringRef generator = state.type->name;
  if (!generator.starts_with("curandState"))
    return std::nullopt;
  // The first thread stands for a block that draws together.
  const Term path = machine.path;
  if (generator.contains("Mtgp"))
    for (const Term &index : machine.device->run.threadIndex)
      machine.path = machine.path && equal(index, 0);
  const Value old = machine.load(state);
  machine.store(state, {machine.memory.freshUnknown({old.term})});
  machine.path = path;
  return machine.unknown();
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
  const Value old = machine.device->keepsStores && isInteger(target.type)
                        ? machine.load({target.address, target.type})
                        : machine.unknown();
  machine.store(target, {updated(call, old.term)}, Access::Kind::Atomic);
  const Node *user = call.node->parent;
  const bool isStatement =
      user->is(Kind::Block) || (user->isAny(Kind::If, Kind::For) && user->condition() != call.node);
  machine.device->hasPolled |= !isStatement;
  if (name.starts_with("atomicCAS") || name.starts_with("atomicExch"))
    machine.device->run.ordersThreads = true;
  return old.term.constant() ? old : machine.unknown();
}

} // namespace

Value Environment::readLaunchError(Machine &machine) const {
  if (!scenario.reportsRefusals || hasLaunchError == 0)
    return success;
  if (machine.records() && !machine.trace.launches.empty())
    machine.trace.launches.back().isErrorRead = true;
  return {select(hasLaunchError, invalidConfiguration, 0)};
}

std::optional<Value> runCudaCall(const LibraryCall &call) {
  const llvm::StringRef name = call.name();
  for (const auto model :
       {runAllocation, runRecordMaker, runDeviceIntrinsic, runGroupCall, runShuffle, runRandomCall})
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

// cudaMemcpy and cudaMemset in one, two and three dimensions.
#include "check/execute/Transfers.h"

#include "facts/Tree.h"

namespace flatten::checker {
namespace {

/// The type of the elements, before any cast to `void *`. Null if it is not known.
const Type *elementTypeOf(const End &end) {
  const Type *type = end.node ? withoutCasts(end.node)->type : nullptr;
  const Type *element = type && type->element ? withoutExtents(type->element) : nullptr;
  return element && element->kind != Type::Kind::Void ? element : nullptr;
}

bool holdsPointers(const Machine &machine, const End &end) {
  if (const Type *element = elementTypeOf(end))
    return isPointer(element) || element->kind == Type::Kind::Vector;
  return llvm::any_of(objectsIn(end.address.term),
                      [&](unsigned id) { return !machine.memory.pointeesOf(id).empty(); });
}

/// `char *flags`, but not `(char *)image + row * pitch`.
bool isArrayOfBytes(const End &end) {
  const Type *element = elementTypeOf(end);
  return element && element->size == 1 && !findIn(withoutCasts(end.node), [](const Node *part) {
           return part->is(Kind::Cast) && isPointer(part->type);
         });
}

/// Whether the call takes this end for memory that the device can reach.
bool isDevicesEnd(const LibraryCall &call, std::size_t end) {
  enum Direction : std::uint8_t { HostToDevice = 1, DeviceToHost, DeviceToDevice };
  if (call.name().starts_with("cudaMemset"))
    return true;
  for (auto [index, parameter] : llvm::enumerate(call.function->parameters))
    if (parameter->type->name == "cudaMemcpyKind")
      return call[index].term == DeviceToDevice ||
             call[index].term == (end == 0 ? HostToDevice : DeviceToHost);
  return false;
}

void checkSpace(const LibraryCall &call, const Transfer &shape, std::size_t end) {
  const auto wrong = call.machine.trespassOn(shape.target, true);
  // A symbol stands for the device's variable.
  if (!wrong || shape.width.term == 0 ||
      (wrong == Trespass::Kind::HostMemory &&
       (!isDevicesEnd(call, end) || call.has(Role::NamesSymbol))))
    return;
  call.machine.trespass({.kind = *wrong,
                         .node = call.node,
                         .writes = shape.writes,
                         .isTransfer = true,
                         .target = shape.target,
                         .address = shape.address});
}

End endAt(const LibraryCall &call, std::size_t index, const Value &pitch = {}) {
  return {
      call.arguments[index], call.argumentNode(index), pitch, {1}, call.argumentNode(index + 1)};
}

End pitchedEnd(Machine &machine, const Place &pointer) {
  const auto field = [&](const char *name) { return machine.load(pointer.member(name)); };
  return {field("ptr"), nullptr, field("pitch"), field("ysize")};
}

Transfer volume(Machine &machine, const Place &extent) {
  const auto field = [&](const char *name) { return machine.load(extent.member(name)); };
  return {.rank = 3, .width = field("width"), .height = field("height"), .depth = field("depth")};
}

void copy3D(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Place parameters = call.pointee(0);
  Transfer shape = volume(machine, parameters.member("extent"));
  bool isKnown = true;
  const auto endOf = [&](const std::string &side) {
    const auto position = [&](const char *axis) {
      return machine.load(parameters.member(side + "Pos").member(axis)).term;
    };
    if (const Value array = machine.load(parameters.member(side + "Array")); array.term != 0) {
      const std::optional<End> end =
          endInCudaArray(machine, array, {position("x"), position("y"), position("z")});
      isKnown &= end.has_value();
      shape.arrayElement = elementSizeOfCudaArray(machine, array);
      return end.value_or(End{array});
    }
    End end = pitchedEnd(machine, parameters.member(side + "Ptr"));
    const Term rows = position("z") * end.sliceHeight.term + position("y");
    end.address.term = offsetBy(end.address.term, rows * end.pitch.term + position("x"));
    return end;
  };
  const std::array ends{endOf("dst"), endOf("src")};
  if (!isKnown)
    return machine.escape(machine.load(parameters.member("dstPtr").member("ptr")).term);
  if (shape.arrayElement != 0)
    shape.width = machine.derive(call.node, shape.width.term * shape.arrayElement, shape.width);
  transfer(call, shape, ends);
}

/// A symbol is passed as itself, so that it has no pointer type.
End symbolEnd(const LibraryCall &call, std::size_t index) {
  const Term address = offsetBy(call.arguments[index].term, call[3].term);
  const bool isByReference = isReference(call.function->parameters[index]->type);
  const Node *node = call.argumentNode(index);
  const bool isArray = node->type->kind == Type::Kind::Array;
  return {isByReference || isArray ? Value{address} : call.machine.unknown(),
          isArray ? node : nullptr};
}

} // namespace

void transfer(const LibraryCall &call, Transfer shape, llvm::ArrayRef<End> ends) {
  Machine &machine = call.machine;
  shape.node = call.node;
  shape.launchesBefore = machine.trace.launches.size();
  shape.movesPointers =
      llvm::any_of(ends, [&](const End &end) { return holdsPointers(machine, end); });
  for (const unsigned id : objectsIn(ends.back().address.term))
    llvm::append_range(shape.pointees, machine.memory.pointeesOf(id));
  bool misusesTable = false;
  for (auto [index, end] : llvm::enumerate(ends)) {
    const Type *element = elementTypeOf(end);
    misusesTable |= shape.movesPointers && element && !isAggregate(element) && !isPointer(element);
    const std::optional<Target> other =
        machine.targetOf(ends[ends.size() - 1 - index].address.term);
    shape.otherEnd = other && ends.size() == 2 ? other->object : nullptr;
    shape.writes = index == 0;
    shape.address = end.address;
    shape.pitch = end.pitch;
    shape.pitchNode = end.pitchNode;
    shape.sliceHeight = end.sliceHeight;
    if (machine.records() && machine.targetsOf(end.address.term).empty())
      machine.trace.blindTransfers.insert(call.node);
    for (const Target &target : machine.targetsOf(end.address.term)) {
      machine.trace.objects[target.object->id].holdsBytes |= llvm::any_of(ends, isArrayOfBytes);
      shape.target = target;
      shape.when = machine.path && target.condition;
      checkSpace(call, shape, index);
      const Term excess = target.offset + shape.span() - target.size;
      misusesTable |=
          shape.movesPointers && excess->isExact && rangeWhere(shape.when, excess).high > 0;
      if (machine.records())
        (shape.movesPointers ? machine.trace.pointerTransfers : machine.trace.transfers)
            .push_back(shape);
    }
  }
  if (misusesTable)
    machine.stop(Trace::End::MemoryMisused);
  shape.pitch = ends.front().pitch;
  shape.sliceHeight = ends.front().sliceHeight;
  if (shape.rank == 1 && ends.size() == 2)
    machine.copy(ends[0].address.term, ends[1].address.term, shape.width.term);
  else
    machine.forget(ends[0].address.term, shape.span());
}

std::optional<Value> runTransferCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  llvm::StringRef name = call.name();
  if (machine.device)
    return std::nullopt;
  if (std::optional<Value> result = runCudaArrayCall(call))
    return result;
  if (!name.consume_front("cudaMem"))
    return std::nullopt;
  name.consume_back("Async");
  if (name == "cpy") {
    transfer(call, {.widthNode = call.argumentNode(2), .width = call[2]},
             {endAt(call, 0), endAt(call, 1)});
  } else if (name == "cpyToSymbol") {
    transfer(call, {.widthNode = call.argumentNode(2), .width = call[2]},
             {symbolEnd(call, 0), endAt(call, 1)});
  } else if (name == "cpyFromSymbol") {
    transfer(call, {.widthNode = call.argumentNode(2), .width = call[2]},
             {endAt(call, 0), symbolEnd(call, 1)});
  } else if (name == "cpy2D") {
    transfer(call,
             {.rank = 2, .widthNode = call.argumentNode(4), .width = call[4], .height = call[5]},
             {endAt(call, 0, call[1]), endAt(call, 2, call[3])});
  } else if (name == "cpy3D") {
    copy3D(call);
  } else if (name == "set") {
    transfer(call, {.widthNode = call.argumentNode(2), .width = call[2]}, endAt(call, 0));
    machine.fill(call[0].term, call[1].term, call[2].term);
  } else if (name == "set2D") {
    transfer(call,
             {.rank = 2, .widthNode = call.argumentNode(3), .width = call[3], .height = call[4]},
             endAt(call, 0, call[1]));
  } else if (name == "set3D") {
    transfer(call, volume(machine, call.pointee(2)), pitchedEnd(machine, call.pointee(0)));
  } else {
    return std::nullopt;
  }
  return Value{0};
}

} // namespace flatten::checker

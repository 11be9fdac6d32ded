// Smart pointers, and the algorithms that sizes and buffers pass through. A smart pointer, like a
// vector's iterator, is modelled as a plain pointer in its first bytes; it never frees.
#include "check/execute/Library.h"
#include "check/execute/Operators.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

constexpr Int longestSum = 64;

bool isSmartPointer(const Type *type) {
  const llvm::StringRef name = type ? type->name.c_str() : "";
  return name.starts_with("std::unique_ptr<") || name.starts_with("std::shared_ptr<") ||
         name.starts_with("std::__shared_ptr");
}

std::optional<Value> runSmartPointerCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  const std::string &name = call.function->name;
  const Place pointer{call.self, &pointerType};
  if ((call.function->isConstructor || name == "reset") && !call.arguments.empty() &&
      call.argumentNode(0)->converted->kind == Type::Kind::Pointer) {
    machine.store(pointer, call[0]);
    return Value{};
  }
  if (name == "get" || name == "operator->" || name == "operator*")
    return machine.load(pointer);
  if (name == "operator[]")
    return Value{
        offsetBy(machine.load(pointer).term, call[0].term * strideOf(call.function->type))};
  return std::nullopt;
}

/// `std::make_unique<float[]>(n)`
std::optional<Value> makeArray(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Type *type = call.function->type;
  const Type *array = type->arguments.empty() ? nullptr : type->arguments.front();
  if (!array || array->kind != Type::Kind::Array || isAggregate(array->element) ||
      call.arguments.size() != 1)
    return std::nullopt;
  const Value size = machine.derive(call.node, call[0].term * array->element->size, call[0]);
  const Term data = machine.allocate(Space::Host, size, call.node);
  machine.forget(data, size.term);
  const Place result = machine.createVariable(type, call.node);
  machine.store({result.address, &pointerType}, {data});
  return result.address;
}

/// Of a pointer or of a vector's iterator. Its type is null for anything else.
Place elementAt(const LibraryCall &call, std::size_t index) {
  const Type *type = call.argumentNode(index)->converted;
  if (index >= call.arguments.size() || !type)
    return {};
  if (type->kind == Type::Kind::Pointer)
    return {call[index], type->element, call.argumentNode(index)};
  if (!analysis::isPointerLike(type) || type->fields.empty() || !isPointer(type->fields[0]->type))
    return {};
  return {call.machine.load({call.arguments[index], &pointerType}), type->fields[0]->type->element,
          call.argumentNode(index)};
}

/// Of the range that the first two arguments give.
std::optional<Int> lengthOfRange(const LibraryCall &call) {
  const Place first = elementAt(call, 0);
  const Term &begin = first.address.term;
  const Term end = elementAt(call, 1).address.term;
  if (!begin.is(Op::Address) || !end.is(Op::Address) || begin->value != end->value ||
      first.type->size == 0)
    return std::nullopt;
  return quotient(end[0] - begin[0], first.type->size).constant();
}

std::optional<Value> accumulate(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Type *type = call.function->type;
  const Place first = elementAt(call, 0);
  const std::optional<Int> length = lengthOfRange(call);
  const llvm::StringRef operation =
      call.arguments.size() > 3 ? call.argumentNode(3)->type->name.c_str() : "std::plus<";
  const bool multiplies = operation.starts_with("std::multiplies<");
  if (!length || *length > longestSum || !isInteger(type) || !isInteger(first.type) ||
      (!multiplies && !operation.starts_with("std::plus<")))
    return std::nullopt;
  Value total = call[2];
  for (Int index = 0; index < *length; ++index) {
    const Value next = machine.load(first.at(index * first.type->size, first.type));
    total = applyBinary(machine, call.node, multiplies ? "*" : "+", {total, type},
                        {next, first.type}, type);
  }
  return total;
}

std::optional<Value> countUp(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Place first = elementAt(call, 0);
  const std::optional<Int> length = lengthOfRange(call);
  if (!length || *length <= 1 || !isInteger(first.type))
    return std::nullopt;
  const Term index = variable("element", 0, {0, *length - 1});
  const Memory::Moment start = machine.memory.now();
  machine.store(first.at(index * first.type->size, first.type),
                {wrap(call[2].term + index, rangeOf(first.type))});
  machine.memory.generalize(start, index);
  return Value{};
}

/// These go through their first argument at once, so that must be the host's to touch.
void touchFirst(const LibraryCall &call) {
  const llvm::StringRef name = call.name();
  const bool writes = llvm::is_contained(
      {"std::fill", "std::fill_n", "std::generate", "std::sort", "fread", "strcpy", "sprintf"},
      name);
  const bool reads =
      llvm::is_contained({"std::copy", "std::copy_n", "std::accumulate", "fwrite",
                          "std::max_element", "std::min_element", "memcmp", "strlen", "puts"},
                         name);
  if (call.machine.device || (!reads && !writes) || lengthOfRange(call) == 0)
    return;
  const auto touch = [&](std::size_t index, bool isWritten) {
    for (const Target &target : call.machine.targetsOf(elementAt(call, index).address.term))
      if (call.machine.trespassOn(target, false) == Trespass::Kind::DeviceMemory)
        call.machine.trespass({.kind = Trespass::Kind::DeviceMemory,
                               .node = call.node,
                               .writes = isWritten,
                               .target = target});
  };
  touch(0, writes);
  if (name.starts_with("std::copy"))
    touch(2, true);
}

} // namespace

std::optional<Value> runContainerCall(const LibraryCall &call) {
  const llvm::StringRef name = call.name();
  touchFirst(call);
  if (isSmartPointer(call.function->record))
    return runSmartPointerCall(call);
  if (name == "std::make_unique")
    return makeArray(call);
  if (name == "std::accumulate")
    return accumulate(call);
  return name == "std::iota" ? countUp(call) : std::nullopt;
}

} // namespace flatten::checker

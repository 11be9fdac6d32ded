#include "check/execute/Vectors.h"

#include "check/execute/Text.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

Place vectorData(const Place &vector) { return vector.at(vectorDataOffset, &pointerType); }

/// Gives the vector a new block with unknown contents.
Place reallocate(const LibraryCall &call, const Value &count) {
  Machine &machine = call.machine;
  const Place vector = call.object();
  const Value bytes = machine.derive(call.node, count.term * vector.type->element->size, count);
  const Value data{machine.allocate(Space::Host, bytes, call.node)};
  for (const unsigned id : objectsIn(data.term))
    machine.memory.markUsed(id);
  machine.store(vectorData(vector), data);
  machine.store(vectorSize(vector), count);
  return {data, vector.type->element};
}

/// The block keeps its identity when it grows, so its size is no longer known.
void allowGrowth(Machine &machine, const Place &vector) {
  for (const unsigned id : objectsIn(machine.load(vectorData(vector)).term))
    machine.trace.objects[id].size = machine.unknown();
}

/// All the vectors in a vector of copies have the size of the original.
void fillWithCopies(Machine &machine, const Place &first, const Term &count,
                    const Place &original) {
  if (first.type->kind != Type::Kind::Vector || count.constant() <= 1)
    return;
  const Value size = machine.load(vectorSize(original));
  const Term index = variable("element", 0, {0, count->value - 1});
  const Memory::Moment start = machine.memory.now();
  const Place row = first.at(index * first.type->size, first.type);
  machine.store(vectorSize(row), size);
  machine.counters.push_back({index});
  machine.store(vectorData(row), {machine.allocate(Space::Host, machine.unknown(), original.node)});
  machine.counters.pop_back();
  machine.memory.generalize(start, index);
}

/// `std::vector<std::string> words(argv + 1, argv + argc);`
bool constructWords(const LibraryCall &call) {
  constexpr Int mostWords = 256;
  Machine &machine = call.machine;
  const std::optional<Target> begin = machine.targetOf(call[0].term);
  const std::optional<Target> end = machine.targetOf(call[1].term);
  if (!begin || !end)
    return false;
  const Term count = quotient(end->position - begin->position, pointerType.size);
  if (!count.constant() || count->value > mostWords)
    return false;
  const Place first = reallocate(call, {count});
  for (Int index = 0; index < count->value; ++index)
    machine.store(first.at(index * first.type->size, &pointerType),
                  machine.load(Place{call[0]}.at(index * pointerType.size, &pointerType)));
  return true;
}

bool construct(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Type *given = call.arguments.empty() ? nullptr : call.argumentNode(0)->type;
  if (!given) {
    reallocate(call, {0});
  } else if (isInteger(given)) {
    const Place first = reallocate(call, call[0]);
    if (isInteger(first.type) &&
        (call.arguments.size() == 1 || call[1].term == 0 || call.argumentNode(1)->isImplicit))
      machine.zero(first.address.term, call[0].term * first.type->size);
    if (call.arguments.size() > 1 && call.pointee(1).type->kind == Type::Kind::Vector)
      fillWithCopies(machine, first, call[0].term, call.pointee(1));
  } else if (given->kind == Type::Kind::Array && given->count &&
             call.argumentNode(0)->is(Kind::InitList)) {
    machine.copy(reallocate(call, {*given->count}).address.term, call[0].term, given->size);
  } else if (call.arguments.size() > 1 && isPointer(given) && isPointer(given->element) &&
             isString(call.object().type->element)) {
    return constructWords(call);
  } else if (given->kind == Type::Kind::Vector) {
    const Place original = call.pointee(0);
    const Term from = machine.load(vectorData(original)).term;
    const Value count = machine.load(vectorSize(original));
    const Place first = reallocate(call, count);
    if (!isAggregate(first.type))
      machine.copy(first.address.term, from, count.term * first.type->size);
  } else {
    return false;
  }
  return true;
}

std::optional<Value> runArrayCall(const LibraryCall &call) {
  const std::string &name = call.function->name;
  const Type *elements = call.function->record->fields.front()->type;
  if (elements->kind != Type::Kind::Array)
    return std::nullopt;
  if (name == "size")
    return Value{elements->count.value_or(0)};
  if (name == "data")
    return call.self;
  if (name == "operator[]" || name == "at")
    return Value{offsetBy(call.self.term, call[0].term * strideOf(elements))};
  return std::nullopt;
}

} // namespace

Place firstElementOf(Machine &machine, const Place &vector) {
  return {machine.load(vectorData(vector)), vector.type->element, vector.node};
}

std::optional<Value> runVectorCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Place vector = call.object();
  const std::string &name = call.function->name;
  if (call.name().starts_with("std::array::") && !vector.type->fields.empty())
    return runArrayCall(call);
  // vector<bool> packs its elements.
  if (!vector.type || vector.type->kind != Type::Kind::Vector ||
      vector.type->element->kind == Type::Kind::Bool)
    return std::nullopt;
  if (call.function->isConstructor || name == "assign" || name == "operator=")
    return construct(call) ? std::optional(call.self) : std::nullopt;

  Value count = machine.load(vectorSize(vector));
  const Place first = firstElementOf(machine, vector);
  const auto element = [&](const Term &index) {
    return first.at(index * first.type->size, first.type);
  };
  if (name == "size")
    return count;
  if (name == "empty")
    return Value{equal(count.term, 0)};
  if (name == "data" || name == "front" || name == "back")
    return element(name == "back" ? count.term - 1 : 0).address;
  if (name == "resize")
    return reallocate(call, call[0]).address;
  if (name == "begin" || name == "end") {
    const Place iterator = machine.createVariable(call.function->type, call.node);
    machine.store({iterator.address, &pointerType},
                  element(name == "end" ? count.term : 0).address);
    return iterator.address;
  }
  if (name != "push_back" && name != "reserve")
    return std::nullopt;
  allowGrowth(machine, vector);
  if (name == "push_back") {
    // The element's own constructor may take over what the argument points to, or copy it.
    if (first.type->kind == Type::Kind::Record && !first.type->isTrivial && !isString(first.type) &&
        machine.reachableFrom(call[0].term).size() > 1)
      machine.escape(call[0].term);
    machine.assign(element(count.term), call[0]);
    machine.store(vectorSize(vector), {count.term + 1});
  }
  return Value{};
}

} // namespace flatten::checker

#include "check/execute/Machine.h"

#include <llvm/ADT/SetVector.h>

namespace flatten::checker {
namespace {

/// The distance between the positions of two instances of an object; no allocation is as large.
constexpr Int instanceDistance = Int(1) << 44;

void collectTargets(const Term &pointer, const Term &condition, const Trace &trace,
                    std::vector<Target> &targets) {
  if (pointer.is(Op::Select)) {
    collectTargets(pointer[1], condition && pointer[0], trace, targets);
    collectTargets(pointer[2], condition && !pointer[0], trace, targets);
  }
  if (!pointer.is(Op::Address) || condition == 0)
    return;
  const Object &object = trace.objects[pointer->value];
  Substitution instance;
  Term position = pointer[0];
  Term distance = instanceDistance;
  for (auto [counter, value] : llvm::zip(object.counters, llvm::drop_begin(pointer->operands))) {
    instance[counter] = value;
    position = position + distance * value;
    distance = distance * (counter->range.high + 1);
  }
  targets.push_back(
      {&object, pointer[0], substitute(object.size.term, instance), position, condition});
}

} // namespace

Place Place::member(std::string_view name) const {
  const Decl *field = type ? fieldNamed(type, name) : nullptr;
  return field ? member(field) : Place{{obscured(address.term)}, &sizeType, node};
}

void Machine::stop(Trace::End end) {
  if (!records())
    return;
  trace.end = end;
  fuel = 0;
}

void Machine::refund(unsigned fuelBefore) {
  if (fuel == 0 || fuel >= fuelBefore)
    return;
  const unsigned paid = std::min(fuelBefore - fuel, allowance);
  allowance -= paid;
  fuel += paid;
}

void Machine::synchronize(bool holdsBlock) {
  ++device->phase;
  device->run.hasBarrier = true;
  if (device->observer && isAlive())
    device->observer->waitAtBarrier(holdsBlock);
  if (!holdsBlock)
    return;
  ++device->blockPhase;
  device->isPhaseSure &= rehearsals == 0 && path == device->entry;
}

Term Machine::pathSince(const Term &earlier) const { return beyond(path, earlier); }

Value Machine::derive(const Node *node, const Term &result, const Value &left, const Value &right) {
  if (rehearsals != 0)
    return {result};
  return {result,
          &trace.origins.emplace_back(Origin{Origin::Kind::Operation, node, result, left, right})};
}

Value Machine::deriveInteger(const Node *node, const Term &exact, const Type *type,
                             const Value &left, const Value &right) {
  const Interval range = rangeOf(type);
  const auto fits = [&](const Term &term) {
    return range.contains(term->range) || range.contains(rangeWhere(path, term));
  };
  if (!exact->isExact || fits(exact))
    return derive(node, exact, left, right);
  const Term wrapped = wrap(exact, range);
  if (wrapped.is(Op::Wrap) && fits(wrapped[0]))
    return derive(node, wrapped[0], left, right);

  // Unsigned sums, and conversions of them to int, wrap to stand for negative numbers.
  const Term meant = wrapped.is(Op::Wrap) ? wrapped[0] : exact;
  const bool standsForNegative = !wrapped.is(Op::Wrap) && node->op != "*" &&
                                 (!type->isSigned || wrapped->range.low > range.low / 1024) &&
                                 (!type->isSigned || wrapped->range.high < 0);
  if (rehearsals != 0 || type->size != 4 || meant->range.high <= range.high || standsForNegative)
    return derive(node, wrapped, left, right);
  return {wrapped, &trace.origins.emplace_back(
                       Origin{Origin::Kind::Overflow, node, meant, left, right, type})};
}

Value Machine::define(const Node *node, const Value &value) {
  if (rehearsals != 0 || !value.term->isKnown)
    return value;
  return {value.term,
          &trace.origins.emplace_back(Origin{Origin::Kind::Definition, node, value.term, value})};
}

Term Machine::create(Object object) {
  object.id = trace.objects.size();
  object.createdWhen = path;
  TermData address{.op = Op::Address, .value = object.id, .operands = {0}};
  llvm::append_range(address.operands, object.counters);
  trace.objects.push_back(std::move(object));
  return Term(std::move(address));
}

Place Machine::createVariable(const Type *type, const Node *node, const Decl *decl) {
  const bool hasSize = type->size != 0 || isPointer(type);
  return {{create({.space = device || !decl ? Space::Private : Space::Host,
                   .name = decl ? decl->name : "",
                   .where = decl ? decl->where : node->location,
                   .declaredType = type,
                   .variable = decl,
                   .size = hasSize ? Value{storageSizeOf(type)} : unknown()})},
          type,
          node};
}

Term Machine::allocate(Space space, const Value &size, const Node *site, std::string name) {
  if (device)
    return unknown().term;
  Object object{.space = space, .name = std::move(name), .where = site->location, .size = size};
  for (const Counter &counter : counters)
    if (!counter.variable.constant())
      object.counters.push_back(counter.variable);
  Term address = create(std::move(object));
  if (records())
    trace.allocations.push_back({&trace.objects.back(), path});
  // Nothing sensible follows an allocation whose size has overflowed.
  if (size.term.constant() && !overflowsIn(size).empty())
    stop(Trace::End::GaveUp);
  return address;
}

void Machine::release(const Term &pointer, const Node *site) {
  const Term address = simplifyWhere(path, pointer);
  if (device || !records() || !address.is(Op::Address) || address[0] != 0)
    return;
  Object &object = objectAt(address);
  if (object.declaredType || object.counters.size() != counters.size() || counters.size() > 1)
    return;
  if (counters.empty()) {
    object.freedWhen = object.freedWhen || path;
  } else {
    // `for (i = 0; i < n; i++) cudaFree(rows[i]);`
    const Term &counter = counters.front().variable;
    if (address[1] != counter || object.counters.front() == counter ||
        !counter->range.contains(object.counters.front()->range) || dependsOn(path, counter))
      return;
    releasedRows.emplace_back(&object, path);
  }
  object.freedBy = site;
}

void Machine::releaseRows() {
  for (const auto &[object, when] : std::exchange(releasedRows, {}))
    object->freedWhen = object->freedWhen || when;
}

Term Machine::nowhere(const Node *node, Range source, std::string name) {
  return create({.space = Space::Nowhere,
                 .name = std::move(name),
                 .where = source ? source : node->location,
                 .size = unknown()});
}

std::vector<Target> Machine::targetsOf(const Term &pointer) const {
  std::vector<Target> targets;
  collectTargets(simplifyWhere(path, pointer), 1, trace, targets);
  return targets;
}

std::optional<Target> Machine::targetOf(const Term &pointer) const {
  std::vector<Target> targets = targetsOf(pointer);
  if (targets.size() != 1 || targets.front().condition != 1)
    return std::nullopt;
  return std::move(targets.front());
}

std::vector<unsigned> Machine::reachableFrom(const Term &pointer) const {
  llvm::SetVector<unsigned, std::vector<unsigned>> reached;
  reached.insert_range(objectsIn(pointer));
  for (std::size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(memory.pointeesOf(reached[next]));
  return reached.takeVector();
}

void Machine::escape(const Term &pointer, bool mayWritePointee) {
  const std::vector<unsigned> pointees = objectsIn(pointer);
  for (const unsigned id : reachableFrom(pointer)) {
    spend(1);
    // `owners.emplace_back(owner)`, through a reference to const
    trace.objects[id].mayBeShared |= !mayWritePointee && !llvm::is_contained(pointees, id);
    // Only `strtok(argv[1], ",")` and its like change a text.
    if (llvm::is_contained(pointees, id) ? mayWritePointee : !trace.objects[id].isText) {
      trace.objects[id].hasEscaped = true;
      memory.forget(id);
    }
  }
}

} // namespace flatten::checker

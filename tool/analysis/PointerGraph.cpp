#include "analysis/PointerGraph.h"

#include "analysis/Levels.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::analysis {
namespace {

const Type *withoutArrays(const Type *type) {
  while (type->kind == Type::Kind::Array)
    type = type->element;
  return type;
}

bool derivesFrom(const Type *derived, const Type *base) {
  return derived->name == base->name ||
         llvm::any_of(derived->bases, [&](const Type *next) { return derivesFrom(next, base); });
}

bool hasOwnFields(const Type *type) { return type->kind == Type::Kind::Record && !type->isLibrary; }

bool isAddressSized(const Type *type) {
  return type->kind == Type::Kind::Integer && type->size == sizeof(void *);
}

} // namespace

PointerGraph::PointerGraph() {
  addSet();
  escaping = addSet();
  addObject({}, nullptr);
  forEach(escaping, [this](Cell cell) {
    if (std::exchange(objects[cells[cell].object].hasEscaped, true))
      return;
    flow(allOf(cell), escaping);
    flow(pointingTo(outside), anyOf(cell));
  });
  escape(pointingTo(outside));
}

Cell PointerGraph::addObject(Object object, const Type *type) {
  objects.push_back(std::move(object));
  return addCell(objects.size() - 1, nullptr, type);
}

Cell PointerGraph::addCell(unsigned object, const Decl *field, const Type *type) {
  const Cell cell = cells.size();
  const Set content = addSet();
  cells.push_back({object, field, type ? withoutArrays(type) : nullptr, content});
  objects[object].cells.push_back(cell);
  flow(content, objects[object].all);
  flow(objects[object].any, content);
  if (field && field->body) {
    const Set owners = addDefault(field, nothing);
    flow(defaults[field].first, content);
    flow(pointingTo(objects[object].cells.front()), owners);
  }
  return cell;
}

PointerGraph::Set PointerGraph::addDefault(const Decl *field, Set value) {
  if (!defaults.contains(field))
    defaults[field] = {addSet(), addSet()};
  flow(value, defaults[field].first);
  return defaults[field].second;
}

PointerGraph::Set PointerGraph::addSet() {
  sets.emplace_back();
  return sets.size() - 1;
}

PointerGraph::Set PointerGraph::pointingTo(Cell cell) {
  if (cells[cell].address == nothing) {
    SetData &set = sets[cells[cell].address = addSet()];
    set.only = cell;
    set.cells.set(cell);
    set.done.set(cell);
  }
  return cells[cell].address;
}

PointerGraph::Set PointerGraph::unite(Set first, Set second) {
  if (first == nothing || second == nothing || first == second)
    return std::max(first, second);
  const Set both = addSet();
  flow(first, both);
  flow(second, both);
  return both;
}

Cell PointerGraph::partOf(Cell cell, const Decl *field) {
  const std::pair key(cells[cell].object, field);
  if (const auto known = parts.find(key); known != parts.end())
    return known->second;
  const Cell part = addCell(key.first, field, field->type);
  return parts[key] = part;
}

PointerGraph::Set PointerGraph::allOf(Cell cell) {
  Object &object = objects[cells[cell].object];
  if (object.all == nothing) {
    object.all = addSet();
    for (const Cell part : object.cells)
      flow(cells[part].content, object.all);
  }
  return object.all;
}

PointerGraph::Set PointerGraph::anyOf(Cell cell) {
  Object &object = objects[cells[cell].object];
  if (object.any == nothing) {
    object.any = addSet();
    for (const Cell part : object.cells)
      flow(object.any, cells[part].content);
  }
  return object.any;
}

void PointerGraph::add(Set set, const Cells &more) {
  SetData &data = sets[set];
  const bool hasGrown = data.cells |= more;
  if (hasGrown && !std::exchange(data.isPending, true))
    pending.push_back(set);
}

void PointerGraph::flow(Set from, Set to) {
  if (from == nothing || to == nothing || from == to)
    return;
  assert(!sets[to].only && "the address of a cell is a constant");
  if (sets[from].only || sets[from].successors.test_and_set(to))
    add(to, sets[from].cells);
}

void PointerGraph::forEach(Set set, std::function<void(Cell)> rule) {
  if (set == nothing)
    return;
  for (const Cell cell : sets[set].done)
    rule(cell);
  if (!sets[set].only)
    sets[set].rules.push_back(std::move(rule));
}

PointerGraph::Set PointerGraph::load(Set address) {
  if (address == nothing || sets[address].loaded != nothing)
    return sets[address].loaded;
  if (const std::optional<Cell> cell = sets[address].only)
    return cells[*cell].content;
  const Set result = sets[address].loaded = addSet();
  forEach(address, [this, result](Cell cell) { flow(cells[cell].content, result); });
  return result;
}

void PointerGraph::store(Set address, Set value) {
  if (value != nothing)
    forEach(address, [this, value](Cell cell) { flow(value, cells[cell].content); });
}

PointerGraph::Set PointerGraph::member(Set address, const Decl *field) {
  if (address == nothing)
    return nothing;
  if (const std::optional<Cell> cell = sets[address].only)
    return pointingTo(partOf(*cell, field));
  if (const Set known = members.lookup({address, field}))
    return known;
  const Set result = members[{address, field}] = addSet();
  forEach(address,
          [this, result, field](Cell cell) { flow(pointingTo(partOf(cell, field)), result); });
  return result;
}

PointerGraph::Set PointerGraph::element(Set address, const Type *type) {
  const Type *value = withoutArrays(type);
  // Bytes and `void *` may stand for anything.
  if (address == nothing || value->kind == Type::Kind::Record || scalarOf(value)->size <= 1 ||
      sets[address].only > outside)
    return address;
  const unsigned levels = depthOf(value);
  if (const Set known = elements.lookup({address, levels}))
    return known;
  if (!elementsOutside.contains(levels))
    elementsOutside[levels] = addCell(0, nullptr, value);
  const Set result = elements[{address, levels}] = addSet();
  forEach(address, [this, result, part = elementsOutside[levels]](Cell cell) {
    flow(pointingTo(cell == outside ? part : cell), result);
  });
  return result;
}

bool PointerGraph::mayBeElement(Cell element, Cell other) const {
  const Type *type = cells[other].type;
  // No pointer leads to a member whose own address was never let out.
  if (cells[other].field && !isArray(cells[other].field->type) && !cellsOf(escaping).test(other))
    return false;
  if (!type || type->isLibrary || scalarOf(type)->size <= 1)
    return true;
  return type->kind != Type::Kind::Record && depthOf(type) == depthOf(cells[element].type);
}

bool PointerGraph::mayShareBytes(Cell first, Cell second) const {
  const auto isWhole = [&](Cell cell) {
    return cell == outside || (!isOutside(cell) && objectOf(cell).isPunned);
  };
  const auto isElement = [&](Cell cell) { return isOutside(cell) && !cells[cell].field; };
  const auto contains = [&](Cell outer, Cell inner) {
    const Decl *field = cells[inner].field;
    const Type *type = cells[outer].type;
    if (cells[outer].object == cells[inner].object && !cells[outer].field)
      return true;
    return field && (cells[outer].field == field || !type || holdsField(type, field, false) ||
                     (type->isLibrary && !type->arguments.empty()));
  };
  if (first == second || isWhole(first) || isWhole(second))
    return true;
  if (isElement(first) || isElement(second))
    return isElement(first) ? mayBeElement(first, second) : mayBeElement(second, first);
  return contains(first, second) || contains(second, first);
}

PointerGraph::Set PointerGraph::loadBytes(Set address) {
  const Set result = addSet();
  forEach(address, [this, result](Cell cell) { flow(allOf(cell), result); });
  return result;
}

void PointerGraph::storeBytes(Set address, Set value) {
  forEach(address, [this, value](Cell cell) { flow(value, anyOf(cell)); });
}

void PointerGraph::punObject(Cell cell) {
  if (!std::exchange(objects[cells[cell].object].isPunned, true))
    flow(allOf(cell), anyOf(cell));
}

void PointerGraph::pun(Set address) {
  forEach(address, [this](Cell cell) { punObject(cell); });
}

void PointerGraph::viewAs(Set address, const Type *viewed) {
  const Type *type = withoutArrays(viewed);
  if (type->kind == Type::Kind::Void || !views.insert({address, type}).second)
    return;
  forEach(address, [this, type](Cell cell) {
    std::uint64_t &alignment = objects[cells[cell].object].alignment;
    alignment = std::max(alignment, type->alignment);
    const Type *known = cells[cell].type;
    if (isOutside(cell))
      return;
    if (!known) {
      cells[cell].type = type;
      return;
    }
    if ((hasOwnFields(known) || hasOwnFields(type)) && !derivesFrom(known, type) &&
        !derivesFrom(type, known))
      punObject(cell);
    // `*(uintptr_t *)&p`
    if ((known->element && isAddressSized(type)) || (type->element && isAddressSized(known))) {
      escape(cells[cell].content);
      flow(pointingTo(outside), cells[cell].content);
    }
  });
}

void PointerGraph::walkFrom(Set address) {
  if (std::exchange(sets[address].isWalked, true))
    return;
  // `float *p = &v.x; p[1] = 0;`
  forEach(address, [this](Cell cell) {
    const Decl *field = cells[cell].field;
    if (field && !isArray(field->type) && field->type->kind != Type::Kind::Record)
      punObject(cell);
  });
}

void PointerGraph::solve() {
  for (; !pending.empty(); pending.pop_front()) {
    SetData &set = sets[pending.front()];
    set.isPending = false;
    const Cells fresh = set.cells - set.done;
    set.done |= fresh;
    for (const Set next : set.successors)
      add(next, fresh);
    // A rule that is added meanwhile sees these cells twice, which changes nothing.
    for (const std::function<void(Cell)> &rule : set.rules)
      for (const Cell cell : fresh)
        rule(cell);
  }
}

} // namespace flatten::analysis

#include "analysis/PointsTo.h"

#include "analysis/Levels.h"
#include "analysis/PointerReader.h"

namespace flatten::analysis {

PointsTo::PointsTo(const Program &program, bool isWholeProgram, const CallGraph &calls) {
  PointerReader(facts, calls).read(program, isWholeProgram);
  facts.graph.solve();

  const PointerGraph &graph = facts.graph;
  Cells overwritten;
  for (const PointerGraph::Set set : facts.overwritten)
    overwritten |= graph.cellsOf(set);
  for (Cell cell = 0; cell < graph.cellCount(); ++cell)
    if (graph.objectOf(cell).hasEscaped)
      escaped.set(cell);
  overwritten = overlapping(overwritten);
  for (Cell cell = 0; cell < graph.cellCount(); ++cell) {
    const PointerGraph::Object &object = graph.objectOf(cell);
    for (const Node *allocation : object.allocations)
      cellsByAllocation[allocation].set(cell);
    if (graph.fieldOf(cell))
      cellsByField[graph.fieldOf(cell)].set(cell);
    if (object.hasEscaped || object.isPunned || overwritten.test(cell))
      exposedFields.insert(graph.fieldOf(cell));
  }

  walk(program, [&](const Node *node) {
    for (const Touch &touch : touchesAt(node)) {
      std::vector<const Touch *> &alike = touchesBySet[touch.cells];
      if (alike.empty())
        for (const Cell cell : cellsOf(touch))
          touchedSetsByCell[cell].push_back(touch.cells);
      alike.push_back(&touch);
    }
  });
  deviceMemoryEscapes = llvm::any_of(
      allocationsOf(escaped), [](const Allocation &made) { return made.space == Space::Device; });

  Cells roots = escaped;
  for (const auto &[variable, cell] : facts.variables) {
    const auto isCapture = [&](const Node *use) { return use->function != variable->function; };
    if (variable->kind == Decl::Kind::Global || variable->isStaticLocal ||
        (variable->kind != Decl::Kind::Function && llvm::any_of(variable->uses, isCapture)))
      roots.set(cell);
  }
  reachableByOthers = reachableFrom(roots);
}

Cells PointsTo::cellsOf(const Decl *variable) const {
  Cells result = cellsByField.lookup(variable);
  if (const auto found = facts.variables.find(variable); found != facts.variables.end())
    result.set(found->second);
  return variable->type->kind == Type::Kind::Reference ? contentOf(result) : result;
}

Cells PointsTo::cellsOf(const Node *lvalue) const {
  return lvalue->is(Kind::Ref) ? cellsOf(lvalue->decl)
                               : facts.graph.cellsOf(facts.addresses.lookup(lvalue));
}

Cells PointsTo::targetsOf(const Node *pointer) const {
  if (const auto found = facts.values.find(pointer); found != facts.values.end())
    return facts.graph.cellsOf(found->second);
  if (pointer->is(Kind::Cast) && !pointer->isLvalue)
    return targetsOf(pointer->operand());
  return isArray(pointer->type) ? cellsOf(pointer) : contentOf(cellsOf(pointer));
}

Cells PointsTo::contentOf(const Cells &cells) const {
  Cells result;
  for (const Cell cell : cells)
    result |= facts.graph.contentOf(cell);
  return result;
}

Cells PointsTo::reachableFrom(Cells cells) const {
  Cells reached;
  while (!cells.empty()) {
    Cells parts;
    for (const Cell cell : cells)
      for (const Cell part : facts.graph.objectOf(cell).cells)
        parts.set(part);
    reached |= parts;
    cells = contentOf(parts) - reached;
  }
  return reached;
}

llvm::ArrayRef<Touch> PointsTo::touchesAt(const Node *node) const {
  const auto found = facts.touches.find(node);
  return found == facts.touches.end() ? llvm::ArrayRef<Touch>() : found->second;
}

std::vector<const Touch *> PointsTo::touchesOf(const Cells &cells) const {
  llvm::SetVector<PointerGraph::Set> sets;
  for (const Cell cell : overlapping(cells))
    if (const auto found = touchedSetsByCell.find(cell); found != touchedSetsByCell.end())
      sets.insert_range(found->second);
  std::vector<const Touch *> result;
  for (const PointerGraph::Set set : sets)
    llvm::append_range(result, touchesBySet.at(set));
  return result;
}

std::vector<const Node *> PointsTo::releasesOf(const Cells &cells) const {
  const Cells same = overlapping(cells);
  std::vector<const Node *> result;
  for (const auto &[argument, freed] : facts.releases)
    if (same.intersects(facts.graph.cellsOf(freed)))
      result.push_back(argument);
  return result;
}

bool PointsTo::isPunned(const Cells &cells) const {
  for (const Cell cell : cells)
    if (facts.graph.objectOf(cell).isPunned)
      return true;
  return false;
}

std::uint64_t PointsTo::alignmentAskedOf(const Cells &cells) const {
  std::uint64_t alignment = 1;
  for (const Cell cell : overlapping(cells))
    alignment = std::max(alignment, facts.graph.objectOf(cell).alignment);
  return alignment;
}

Cells PointsTo::overlapping(const Cells &cells) const {
  const PointerGraph &graph = facts.graph;
  Cells result = cells;
  for (const Cell cell : cells) {
    const PointerGraph::Object &object = graph.objectOf(cell);
    if (object.cells.size() == 1 && !object.hasEscaped)
      continue;
    auto [entry, isNew] = overlaps.try_emplace(cell);
    const auto add = [&, &known = entry->second](const auto &candidates) {
      for (const Cell other : candidates)
        if (graph.mayShareBytes(cell, other))
          known.set(other);
    };
    if (isNew && graph.isOutside(cell))
      add(escaped);
    else if (isNew)
      add(object.cells);
    if (isNew && object.hasEscaped)
      add(graph.objectOf(PointerGraph::outside).cells);
    result |= entry->second;
  }
  return result;
}

Cells PointsTo::cellsWhere(
    llvm::function_ref<bool(const Decl *, llvm::ArrayRef<const Node *>)> matches) const {
  Cells result;
  for (Cell cell = 0; cell < facts.graph.cellCount(); ++cell)
    if (const PointerGraph::Object &object = facts.graph.objectOf(cell);
        matches(object.variable, object.allocations))
      result.set(cell);
  return result;
}

llvm::SetVector<const Node *> PointsTo::callsThatMake(const Cells &cells) const {
  llvm::SetVector<const Node *> calls;
  for (const Cell cell : cells)
    calls.insert_range(facts.graph.objectOf(cell).allocations);
  return calls;
}

std::vector<Allocation> PointsTo::allocationsOf(const Cells &cells) const {
  std::vector<Allocation> result;
  for (const Node *call : callsThatMake(cells))
    if (std::optional<Allocation> allocation = asAllocation(call))
      result.push_back(std::move(*allocation));
  return result;
}

} // namespace flatten::analysis

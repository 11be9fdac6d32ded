// What a pointer can refer to, and whether that has escaped to code that the analysis cannot see.
// The answers hold for the whole run, and never rest on the types of two accesses differing.
#pragma once

#include "analysis/CallGraph.h"
#include "analysis/MemoryCalls.h"
#include "analysis/PointerGraph.h"

namespace flatten::analysis {

/// Memory that one node reads or writes itself.
struct Touch {
  const Node *at = nullptr;
  /// The lvalue, or the argument of a library call, that leads to the memory.
  const Node *through = nullptr;
  PointerGraph::Set cells = PointerGraph::nothing;
  bool writes = false;
  bool isIndirect = false; ///< `through` is no name of the memory, but leads to it.
};

/// The program, stated in a PointerGraph.
struct PointerFacts {
  PointerGraph graph;
  /// A function stands for its result.
  llvm::DenseMap<const Decl *, Cell> variables;
  llvm::DenseMap<const Node *, PointerGraph::Set> addresses;
  llvm::DenseMap<const Node *, PointerGraph::Set> values;
  llvm::DenseMap<const Node *, llvm::SmallVector<Touch, 1>> touches;
  /// The arguments of the calls that free memory or need its start, each with what it leads to.
  std::vector<std::pair<const Node *, PointerGraph::Set>> releases;
  /// Memory that a library fills with bytes of its own choice.
  std::vector<PointerGraph::Set> overwritten;
};

class PointsTo {
public:
  PointsTo(const Program &program, bool isWholeProgram, const CallGraph &calls);

  /// The memory that an lvalue can name.
  Cells cellsOf(const Node *lvalue) const;
  /// For a field, that of every object.
  Cells cellsOf(const Decl *variable) const;
  /// The memory that a pointer or a vector can refer to. An array refers to itself.
  Cells targetsOf(const Node *pointer) const;
  /// What the pointers in the cells can refer to.
  Cells contentOf(const Cells &cells) const;
  /// The cells' objects, and all that any number of pointers lead to from there.
  Cells reachableFrom(Cells cells) const;

  llvm::ArrayRef<Touch> touchesAt(const Node *node) const;
  /// Those, anywhere in the program, that may overlap the cells.
  std::vector<const Touch *> touchesOf(const Cells &cells) const;
  const Cells &cellsOf(const Touch &touch) const { return facts.graph.cellsOf(touch.cells); }

  /// The cells, and all that can share a byte with one of them.
  Cells overlapping(const Cells &cells) const;
  bool mayOverlap(const Cells &few, const Cells &others) const {
    return overlapping(few).intersects(others);
  }

  bool hasEscaped(const Cells &cells) const { return cells.intersects(escaped); }
  bool hasEscapedDeviceMemory() const { return deviceMemoryEscapes; }
  /// What another thread, or a function in a file that the tool was not given, can reach.
  const Cells &shared() const { return reachableByOthers; }
  /// Whether the field can be written other than by its name or with its whole record.
  bool isExposed(const Decl *field) const { return exposedFields.contains(field); }
  /// Whether one of the cells lies in memory that is also seen as an unrelated type.
  bool isPunned(const Cells &cells) const;
  /// The strictest alignment of the types that code sees the memory as.
  std::uint64_t alignmentAskedOf(const Cells &cells) const;
  /// The variable that the cell is or is a part of; else null.
  const Decl *variableOf(Cell cell) const { return facts.graph.objectOf(cell).variable; }

  /// The cells of the objects that match, given their variable or the calls that allocate them.
  Cells
  cellsWhere(llvm::function_ref<bool(const Decl *, llvm::ArrayRef<const Node *>)> matches) const;
  Cells cellsMadeBy(const Node *allocation) const { return cellsByAllocation.lookup(allocation); }
  /// The arguments that may free the cells, or that must be the start of an allocation.
  std::vector<const Node *> releasesOf(const Cells &cells) const;
  /// The calls that allocate the cells, as far as they are known.
  llvm::SetVector<const Node *> callsThatMake(const Cells &cells) const;
  /// Those of them that have a size.
  std::vector<Allocation> allocationsOf(const Cells &cells) const;
  std::vector<Allocation> allocationsBehind(const Node *pointer) const {
    return allocationsOf(targetsOf(pointer));
  }

private:
  PointerFacts facts;
  mutable std::unordered_map<Cell, Cells> overlaps;
  Cells escaped;
  bool deviceMemoryEscapes = false;
  Cells reachableByOthers;
  llvm::DenseSet<const Decl *> exposedFields;
  llvm::DenseMap<const Decl *, Cells> cellsByField;
  llvm::DenseMap<const Node *, Cells> cellsByAllocation;
  /// Touches that share a set are listed once.
  llvm::DenseMap<PointerGraph::Set, std::vector<const Touch *>> touchesBySet;
  llvm::DenseMap<Cell, std::vector<PointerGraph::Set>> touchedSetsByCell;
};

} // namespace flatten::analysis

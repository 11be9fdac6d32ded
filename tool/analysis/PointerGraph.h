// Sets of memory that include each other, and their least solution. PointsTo states the program in
// these terms.
#pragma once

#include "facts/Program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SparseBitVector.h>

#include <deque>
#include <functional>
#include <list>

namespace flatten::analysis {

/// An *object* is a variable, a temporary, or all that one place in the text allocates. A *cell* is
/// an object or one field of it. The elements of an array are one cell.
using Cell = unsigned;
using Cells = llvm::SparseBitVector<>;

class PointerGraph {
public:
  /// The cells that some pointer can refer to.
  using Set = unsigned;
  static constexpr Set nothing = 0;
  /// Stands for the memory of libraries, and for every object that has escaped to them. Nothing is
  /// known of it but what the language promises, so its parts are the fields by name, and numbers
  /// and pointers by their number of levels.
  static constexpr Cell outside = 0;

  struct Object {
    const Decl *variable = nullptr;
    std::vector<const Node *> allocations; ///< The calls that make it, if it is on a heap.
    std::vector<Cell> cells;               ///< The whole comes first.
    std::uint64_t alignment = 1;           ///< The most that a cast of a pointer to it asks for.
    bool hasEscaped = false;
    bool isPunned = false; ///< It is seen as several types, so its fields are not told apart.
    Set all = nothing;     ///< What any of its cells holds.
    Set any = nothing;     ///< What each of its cells may be given.
  };

  PointerGraph();

  Cell addObject(Object object, const Type *type);
  Set addSet();
  Set pointingTo(Cell cell);
  Set unite(Set first, Set second);

  void flow(Set from, Set to);
  Set load(Set address);
  void store(Set address, Set value);
  Set member(Set address, const Decl *field);
  /// The same cells, but for `outside`, of which it gives the part that holds values of the type.
  Set element(Set address, const Type *type);
  /// The same for bytes of an unknown layout.
  Set loadBytes(Set address);
  void storeBytes(Set address, Set value);

  void escape(Set address) { flow(address, escaping); }
  void pun(Set address);
  /// Code reaches the memory as this type.
  void viewAs(Set address, const Type *type);
  /// Code goes from the cell to its neighbours.
  void walkFrom(Set address);
  /// Every object that has the field starts with the value there. Gives those objects.
  Set addDefault(const Decl *field, Set value);

  void solve();

  const Cells &cellsOf(Set set) const { return sets[set].cells; }
  const Cells &contentOf(Cell cell) const { return cellsOf(cells[cell].content); }
  const Object &objectOf(Cell cell) const { return objects[cells[cell].object]; }
  const Decl *fieldOf(Cell cell) const { return cells[cell].field; }
  /// Whether two cells of one object, or one of `outside` and one that has escaped, can share a
  /// byte.
  bool mayShareBytes(Cell first, Cell second) const;
  bool isOutside(Cell cell) const { return cells[cell].object == 0; }
  std::size_t cellCount() const { return cells.size(); }

private:
  struct CellData {
    unsigned object = 0;
    const Decl *field = nullptr;
    const Type *type = nullptr; ///< Null until some code views it.
    Set content = nothing;
    Set address = nothing;
  };
  struct SetData {
    Cells cells;
    Cells done; ///< Those that its successors and rules have seen.
    Cells successors;
    std::list<std::function<void(Cell)>> rules;
    std::optional<Cell> only; ///< It will never hold another.
    Set loaded = nothing;
    bool isPending = false;
    bool isWalked = false;
  };

  bool mayBeElement(Cell element, Cell other) const;
  Cell addCell(unsigned object, const Decl *field, const Type *type);
  Cell partOf(Cell cell, const Decl *field);
  Set allOf(Cell cell);
  Set anyOf(Cell cell);
  void punObject(Cell cell);
  void add(Set set, const Cells &more);
  void forEach(Set set, std::function<void(Cell)> rule);

  std::deque<Object> objects;
  std::deque<CellData> cells;
  std::deque<SetData> sets;
  llvm::DenseMap<std::pair<unsigned, const Decl *>, Cell> parts;
  llvm::DenseMap<std::pair<Set, const Decl *>, Set> members;
  llvm::DenseSet<std::pair<Set, const Type *>> views;
  /// For a field with an initializer: its value, and the objects that have it.
  llvm::DenseMap<const Decl *, std::pair<Set, Set>> defaults;
  /// By a set and a number of pointer levels.
  llvm::DenseMap<std::pair<Set, unsigned>, Set> elements;
  llvm::DenseMap<unsigned, Cell> elementsOutside;
  std::deque<Set> pending;
  Set escaping = nothing;
};

} // namespace flatten::analysis

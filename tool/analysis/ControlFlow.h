// What can run before, after or between the nodes of one function.
#pragma once

#include "facts/Tree.h"

#include <llvm/ADT/DenseMap.h>

namespace flatten::analysis {

enum class Direction : std::uint8_t { Before, After };

/// A node runs when it is complete: a call after its arguments, a loop after its last turn. The
/// value of a condition is never assumed, since another build may change it. Nodes of different
/// functions have no order.
class ControlFlow {
public:
  explicit ControlFlow(const Program &program);
  ~ControlFlow();

  /// The first has run on every way to the start of the second.
  bool dominates(const Node *first, const Node *second) const;
  /// Some way may lead from the first to the second, through any number of loops and jumps.
  bool mayPrecede(const Node *first, const Node *second) const;
  /// If both run in one call, the first runs first.
  bool alwaysPrecedes(const Node *first, const Node *second) const;
  /// The same within one turn of the loops around both.
  bool precedesInTurn(const Node *first, const Node *second) const;
  /// It can run twice in one call.
  bool mayRepeat(const Node *node) const;
  /// It can run twice with no run of `reset` in between.
  bool mayRepeatWithout(const Node *node, const Node *reset) const;
  /// Each run of the second has a run of the first to itself.
  bool runsOnceAfter(const Node *first, const Node *second) const {
    return dominates(first, second) && !mayRepeatWithout(second, first);
  }

  /// What can run after the last run of `from` and before `to` starts. Without `from`, since the
  /// function was entered.
  std::vector<const Node *> between(const Node *from, const Node *to) const;

  enum class Verdict : std::uint8_t { GoOn, Stop, Found };
  /// Follows every way from the node until it is stopped, and gives the first find. The function's
  /// body stands for both of its ends.
  const Node *search(const Node *from, Direction direction,
                     llvm::function_ref<Verdict(const Node *)> judge) const;

  /// The same backwards from where the node is complete, through its own parts.
  const Node *searchFromEnd(const Node *node,
                            llvm::function_ref<Verdict(const Node *)> judge) const;

  /// The Declare of a local.
  const Node *declarationOf(const Decl *variable) const { return declarations.lookup(variable); }

  struct Graph;

private:
  const Graph &graphOf(const Node *node) const;

  llvm::DenseMap<const Decl *, const Node *> declarations;
  mutable llvm::DenseMap<const Decl *, std::unique_ptr<Graph>> graphs;
};

/// The loop or the switch that a `break` or a `continue` belongs to.
const Node *jumpTarget(const Node *jump);
const Node *switchOf(const Node *label);
/// Whether the statement holds a `break` or `continue` of a loop around it.
bool jumpsOut(const Node *statement);
/// The node stands in a branch or an operand that `within` may skip.
bool isConditionalIn(const Node *node, const Node *within);

} // namespace flatten::analysis

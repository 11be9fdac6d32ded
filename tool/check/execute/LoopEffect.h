// What one iteration of a loop changes, and what follows from that for all of them.
#pragma once

#include "check/execute/Machine.h"

namespace flatten::checker {

/// A scalar at a fixed place that the loop assigns.
struct LoopVariable {
  unsigned object = 0;
  Int position = 0;
  const Type *type = nullptr;
  Value start;
  /// Stands for the number, or for the pointer's offset, at the start of an iteration.
  Term symbol;
  std::optional<Int> step;
  /// What it holds after one iteration, in symbols.
  Term next;
  /// It moves in an exact way, but not by a fixed step.
  bool isIrregular = false;

  /// The start value with its number or offset replaced.
  Term with(const Term &number) const;
  Term numberAfter(const Term &iterations) const;
  std::optional<Value> read(const Memory &memory, const Term &assumption) const;
  void write(Memory &memory, const Value &value, const Term &guard) const;
  /// At the end of an iteration that started from the symbol.
  void findStep(const Machine &machine);
};

class LoopEffect {
public:
  static constexpr Int mostIterations = Int(1) << 36;

  std::vector<LoopVariable> variables;
  /// All else that it writes.
  std::vector<Memory::Change> regions;
  /// The loop's own test fails after so many iterations.
  std::optional<Term> tripCount;
  bool hasBarrier = false;
  bool leavesFunction = false;
  /// In one iteration. `skippedSteps` counts all of its steps.
  Machine::Losses losses;

  /// Says whether the rehearsal relied on what the change overwrites, and so must be repeated.
  bool add(const Memory::Change &change, Machine &machine);
  /// From the loop's test and the condition for reaching the end of its body, both in symbols.
  void findTripCount(const Term &test, const Term &bodyEnds, Machine &machine);
  /// The variable with which this one trades values in every iteration, if there is one.
  const LoopVariable *swapPartnerOf(const LoopVariable &changing) const;
  bool endsOnlyByCounting() const { return tripCount && goesOn.empty(); }
  bool neverEnds() const { return !tripCount && goesOn.empty(); }
  /// Holds if the count allows the iteration, and none before it has left the loop.
  Term reaches(const Term &iteration, const Machine &machine) const;

private:
  /// The number of the iteration in the conditions below.
  Term counter;
  /// The part of the test that gives the trip count.
  Term counts = 1;
  /// What else must hold in an iteration for the next to start.
  std::vector<Term> goesOn;
};

} // namespace flatten::checker

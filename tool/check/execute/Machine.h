// The state of a run, and the operations on memory that statements and library calls share.
//
// Nothing forks. Both sides of a branch run one after the other on the same memory, each under its
// own `path`, and a store takes effect only where the path holds.
#pragma once

#include "check/execute/Memory.h"
#include "check/execute/Trace.h"
#include "check/solver/Reasoning.h"

namespace flatten::checker {

/// An lvalue.
struct Place {
  Value address;
  const Type *type = nullptr;
  const Node *node = nullptr;
  std::vector<Subscript> subscripts;

  Place at(const Term &offset, const Type *partType) const {
    return {{offsetBy(address.term, offset), address.origin}, partType, node, subscripts};
  }
  Place member(const Decl *field) const { return at(field->offset, field->type); }
  /// A place of unknown address if the record has no such field.
  Place member(std::string_view name) const;
};

/// Attends a launch that runs thread by thread.
class Observer {
public:
  virtual ~Observer() = default;
  virtual void see(Access access) = 0;
  virtual void waitAtBarrier(bool holdsBlock) = 0;
  /// A shuffle: gives what that lane of the warp brings to the same call, if it is known.
  virtual std::optional<Term> exchange(const Node *call, const Term &own, Int lane) = 0;
  virtual bool isShortOfStack() const = 0;
};

/// What the machine knows while it is in a kernel.
struct DeviceState {
  const Launch *launch = nullptr;
  KernelRun run;
  std::size_t hostCounters = 0;
  std::size_t hostCalls = 0;
  std::size_t hostGuards = 0;
  unsigned phase = 0;
  unsigned blockPhase = 0;
  /// It has read `volatile` memory, or used the result of an atomic.
  bool hasPolled = false;
  /// Set if this is one thread, with constant indices.
  Observer *observer = nullptr;
  /// The threads run in an order that the device may take, so that what they store is known.
  bool keepsStores = false;
  /// The path on which the thread has started, and whether it has surely passed all its barriers.
  Term entry = 1;
  bool isPhaseSure = true;
  std::map<const Decl *, Term> sharedVariables;
  /// The block indices on which the contents of each shared object depend.
  std::map<const Object *, TermSet> sharedContents;
};

class Machine {
public:
  Machine(Trace &trace, unsigned fuel) : trace(trace), fuel(fuel) {}

  Trace &trace;
  Memory memory;
  /// Holds for the threads and iterations that reach the current statement.
  Term path = 1;
  /// Steps left. At 0 everything unwinds.
  unsigned fuel;
  /// Further steps, for running loops and threads one by one.
  unsigned allowance = 0;
  /// How many loops around here are being run iteration by iteration.
  unsigned concreteDepth = 0;
  /// Counts, for `LoopEffect`, what a summary does not keep.
  struct Losses {
    unsigned reads = 0; ///< Of what would be known in each single iteration.
    unsigned integerElements = 0;
    unsigned pointerElements = 0;
    Int skippedSteps = 0;
  } losses;
  std::optional<DeviceState> device;
  /// While a loop is tried out to see what it changes, nothing is recorded.
  unsigned rehearsals = 0;
  unsigned loopDepth = 0;
  /// Any pointer that seems to be unset may have been set since.
  bool hasStoredPointerBlindly = false;
  std::vector<Counter> counters;
  std::vector<Guard> guards;
  std::vector<const Node *> calls;

  bool isAlive() const { return fuel != 0 && path != 0; }
  bool records() const { return isAlive() && rehearsals == 0; }
  void spend(std::size_t steps) {
    const bool isTooDeep = device && device->observer && device->observer->isShortOfStack();
    fuel -= isTooDeep ? fuel : std::min<std::size_t>(fuel, steps);
  }
  /// Pays from the allowance for what was spent since there was so much fuel.
  void refund(unsigned fuelBefore);
  /// This is one moment of the run, and not one that stands for many iterations.
  bool isConcrete() const { return records() && counters.empty(); }
  /// Ends the whole run, unless this is a rehearsal.
  void stop(Trace::End end);
  /// What the path says beyond an earlier one.
  Term pathSince(const Term &earlier) const;

  Value unknown() const { return {memory.freshUnknown()}; }
  Value derive(const Node *node, const Term &result, const Value &left = {},
               const Value &right = {});
  /// Brings the exact result of an operation into the range of an integer type.
  Value deriveInteger(const Node *node, const Term &exact, const Type *type, const Value &left,
                      const Value &right = {});
  Value define(const Node *node, const Value &value);

  /// Gives the address of the new object.
  Term create(Object object);
  Place createVariable(const Type *type, const Node *node, const Decl *decl = nullptr);
  Term allocate(Space space, const Value &size, const Node *site, std::string name = {});
  void release(const Term &pointer, const Node *site);
  /// After a summarized loop, for the objects of which it has released every instance.
  void releaseRows();
  /// The address of an object that no code may touch.
  Term nowhere(const Node *node, Range source, std::string name);
  Object &objectAt(const Term &address) { return trace.objects[address->value]; }
  /// Leaves out the alternatives that are null or unknown.
  std::vector<Target> targetsOf(const Term &pointer) const;
  /// Empty unless the pointer leads to one place.
  std::optional<Target> targetOf(const Term &pointer) const;

  Value load(const Place &place);
  void store(const Place &place, const Value &value, Access::Kind kind = Access::Kind::Write);
  /// Stores a scalar, or copies the aggregate that the value is the address of.
  void assign(const Place &place, const Value &value);
  /// Records a read of the whole place.
  void touch(const Place &place);
  /// Records an access to so many bytes.
  void touchBytes(const Value &address, const Term &bytes, const Node *node, Access::Kind kind,
                  const Term &stored = 0);
  /// What is wrong with touching the target now, from the device or from the host.
  std::optional<Trespass::Kind> trespassOn(const Target &target, bool isDevice) const;
  /// Ends the run.
  void trespass(Trespass trespass);
  /// A barrier for the whole block, or only for a warp.
  void synchronize(bool holdsBlock);
  void zero(const Term &address, const Term &bytes);
  /// As `memset`.
  void fill(const Term &address, const Term &byte, const Term &bytes);
  /// Repeats the pattern for so many bytes.
  void fillWith(const Term &address, std::string pattern, const Term &bytes);
  void copy(const Term &to, const Term &from, const Term &bytes);
  void forget(const Term &address, const Term &bytes);

  /// For code that is not followed: it may write all that it can reach from the pointer.
  void escape(const Term &pointer, bool mayWritePointee = true);
  /// The objects that the pointer leads into, and those that their contents lead into.
  std::vector<unsigned> reachableFrom(const Term &pointer) const;

private:
  std::vector<Target> access(const Place &place, Access::Kind kind, const Term &stored);
  bool leavesSmallTable(const Place &place, const Target &target) const;
  void record(const Place &place, const Target &target, Access::Kind kind, const Term &stored);
  Value contentsOf(const Place &place, const Target &target);
  bool keepsStoresIn(const Object &object) const;
  void storeThroughUnknownPointer(const Type *type);
  Term guardFor(const Target &target) const;

  std::vector<std::pair<Object *, Term>> releasedRows;
};

} // namespace flatten::checker

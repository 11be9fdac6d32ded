// Runs a launch thread by thread, where its indices or guards come from data that is known.
//
// Each thread runs to its end before the next starts. For a kernel without barriers that is an
// order which the device may take, so what the threads store is known. In any other kernel, all
// that it writes is unknown throughout.
#include "check/execute/Executor.h"
#include "check/execute/Limits.h"

namespace flatten::checker {
namespace {

constexpr unsigned stepsPerLaunch = 600'000;
/// For a launch that has too many threads to be finished.
constexpr unsigned stepsPerLargeLaunch = 100'000;
constexpr Int leastStepsPerThread = 20;

Int countOf(const std::array<Value, 3> &shape) {
  return shape[0].term->value * shape[1].term->value * shape[2].term->value;
}

Axes indexOf(Int number, const std::array<Value, 3> &shape) {
  const Int x = shape[0].term->value;
  const Int y = shape[1].term->value;
  return {number % x, number / x % y, number / x / y};
}

/// Keeps the accesses that leave their object, and those that meet another thread's.
class Watch : public Observer {
public:
  Watch(const Machine &machine, Replay &result) : machine(machine), result(result) {}

  Int block = 0;
  Int thread = 0;
  /// What follows an overrun, or rests on the threads of a warp going in step, means nothing.
  bool mustStop = false;

  void see(Access access) override {
    const Target &target = access.target;
    const auto isFixed = [](const Subscript &subscript) { return subscript.index.constant(); };
    if (!target.position.constant() || !target.size.constant() ||
        !llvm::all_of(access.subscripts, isFixed)) {
      result.inDoubt.insert(access.node);
      return;
    }
    const bool isInside =
        Interval{0, target.size->value - access.bytes()}.contains(target.offset->range) &&
        llvm::all_of(access.subscripts, [](const Subscript &subscript) {
          return Interval{0, subscript.count - 1}.contains(subscript.index->range);
        });
    const DeviceState &device = *machine.device;
    const bool isSure = access.when == device.entry;
    if (!isSure && !isInside)
      result.inDoubt.insert(access.node);
    if (!isSure || mustStop)
      return;
    Visit visit{{device.run.blockIndex, device.run.threadIndex, std::move(access)},
                block,
                thread,
                device.isPhaseSure};
    if (!isInside) {
      result.overruns.push_back(std::move(visit.deed));
      mustStop = true;
    } else if (visit.deed.access.target.object->space != Space::Private) {
      compareWithEarlier(std::move(visit));
    }
  }

private:
  struct Visit {
    Deed deed;
    Int block = 0;
    Int thread = 0;
    bool isPhaseSure = false;
  };

  void compareWithEarlier(Visit visit) {
    const Access &access = visit.deed.access;
    std::vector<Visit> &earlier = visits[{access.target.object, access.target.position->value}];
    bool isNew = true;
    for (const Visit &old : earlier) {
      const Access &other = old.deed.access;
      const bool inBlock = old.block == block;
      const bool inWarp = inBlock && old.thread / limits::warpSize == thread / limits::warpSize;
      const bool inPhase = other.blockPhase == access.blockPhase;
      isNew &= other.node != access.node || other.kind != access.kind || (inBlock && !inPhase);
      if ((inBlock &&
           (old.thread == thread || !inPhase || !old.isPhaseSure || !visit.isPhaseSure)) ||
          (other.kind == access.kind && access.kind != Access::Kind::Write))
        continue;
      const bool storeTheSame = other.writes() && access.writes() && other.stored == access.stored;
      if (!storeTheSame &&
          seen.insert({other.node, access.node, other.kind, access.kind, inWarp}).second)
        result.conflicts.emplace_back(old.deed, visit.deed);
      mustStop |= inWarp && machine.device->keepsStores && access.type->isVolatile;
    }
    if (isNew)
      earlier.push_back(std::move(visit));
  }

  const Machine &machine;
  Replay &result;
  /// For each element, the first visit of each access in each phase.
  std::map<std::pair<const Object *, Int>, std::vector<Visit>> visits;
  std::set<std::tuple<const Node *, const Node *, Access::Kind, Access::Kind, bool>> seen;
};

} // namespace

bool Executor::isWorthReplaying(const Launch &launch) const {
  const auto isFixed = [](const Value &size) { return size.term.constant().has_value(); };
  if (!environment.scenario.isThorough || !launch.run || !machine.isConcrete() ||
      machine.allowance == 0 || !llvm::all_of(launch.grid, isFixed) ||
      !llvm::all_of(launch.block, isFixed))
    return false;
  const auto dependsOnData = [](const Access &access) {
    return !access.target.position->isExact || !access.when->isExact;
  };
  const auto readsKnownData = [&](const Access &access) {
    return access.kind != Access::Kind::Write && !isFloating(access.type) &&
           access.target.object->isGlobalMemory() &&
           machine.memory.knows(access.target.object->id, {});
  };
  return (launch.run->usesUnknownPointer() || llvm::any_of(launch.run->accesses, dependsOnData)) &&
         llvm::any_of(launch.run->accesses, readsKnownData);
}

bool Executor::replay(Launch &launch, llvm::ArrayRef<Value> arguments,
                      llvm::ArrayRef<Memory::Change> changes) {
  const bool keepsStores =
      !launch.run->ordersThreads && llvm::all_of(launch.run->accesses, [](const Access &access) {
        return access.phase == 0 && !access.type->isVolatile;
      });
  if (!keepsStores)
    for (const Memory::Change &change : changes)
      machine.memory.forget(change.object, change.region);

  const Int blocks = countOf(launch.grid);
  const Int threads = countOf(launch.block);
  const bool isLarge = blocks * threads * leastStepsPerThread > stepsPerLaunch;
  const unsigned budget =
      std::min(machine.allowance, isLarge ? stepsPerLargeLaunch : stepsPerLaunch);
  const unsigned hostFuel = std::exchange(machine.fuel, budget);
  const Term hostPath = machine.path;
  const unsigned haltsBefore = halts;
  Watch watch(machine, launch.replay);
  const auto goesOn = [&] { return machine.fuel != 0 && !watch.mustStop; };
  for (Int turn = 0; turn < blocks && goesOn(); ++turn) {
    // The last block is where a guard is missed, so it comes second.
    watch.block = turn == 0 ? 0 : turn == 1 ? blocks - 1 : turn - 1;
    std::map<const Decl *, Term> sharedVariables;
    for (watch.thread = 0; watch.thread < threads && goesOn(); ++watch.thread) {
      DeviceState &device = enterDevice(launch);
      device.observer = &watch;
      device.keepsStores = keepsStores;
      device.sharedVariables = std::move(sharedVariables);
      device.run.blockIndex = indexOf(watch.block, launch.grid);
      device.run.threadIndex = indexOf(watch.thread, launch.block);
      invoke(launch.node, {launch.kernel}, arguments);
      launch.replay.inDoubt.merge(device.run.blindAccesses);
      sharedVariables = std::move(device.sharedVariables);
      machine.path = hostPath;
    }
  }
  launch.replay.isComplete = goesOn();
  machine.device.reset();
  halts = haltsBefore;
  machine.allowance -= budget - machine.fuel;
  machine.fuel = machine.trace.end == Trace::End::Returned ? hostFuel : 0;
  // What follows a race is one of many outcomes, and perhaps none that lockstep allows.
  const bool hasLockstepRace = llvm::any_of(launch.replay.conflicts, [](const auto &pair) {
    return pair.first.access.kind != Access::Kind::Atomic &&
           pair.second.access.kind != Access::Kind::Atomic;
  });
  return launch.replay.isComplete && keepsStores && !hasLockstepRace;
}

} // namespace flatten::checker

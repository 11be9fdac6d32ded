// Runs a launch thread by thread, where its indices or guards come from data that is known.
//
// Each thread runs to its next barrier before another does. That is an order which the device may
// take, so what the threads store is known. In a kernel with locks or `volatile` memory, each
// thread runs to its end, and all that the kernel writes is unknown throughout.
#include "check/execute/Executor.h"
#include "check/execute/Fiber.h"
#include "check/execute/Limits.h"
#include "check/execute/Watch.h"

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

} // namespace

/// The threads of one block after another.
class Executor::Scheduler : public Observer {
public:
  Scheduler(Executor &executor, Launch &launch, llvm::ArrayRef<Value> arguments, bool keepsStores)
      : executor(executor), machine(executor.machine), launch(launch), arguments(arguments),
        watch(machine, launch.replay), threads(countOf(launch.block)), keepsStores(keepsStores),
        takesTurns(keepsStores && launch.run->hasBarrier), hostCounters(machine.counters.size()) {}

  void runBlock(Int number) {
    block = number;
    sharedVariables.clear();
    for (current = 0; current < threads.size() && machine.fuel != 0; ++current) {
      if (!takesTurns) {
        runThread();
        continue;
      }
      Thread &thread = threads[current];
      thread.fiber.assign([this] { runThread(); });
      thread.state = {.path = machine.path, .calls = machine.calls, .guards = machine.guards};
      thread.wait = Wait::None;
    }
    while (takesTurns && runToBlockBarrier())
      for (Thread &thread : threads)
        thread.wait = Wait::None;
  }

  void see(Access access) override {
    if (!watch.see(std::move(access), block, current))
      machine.fuel = 0;
  }

  void waitAtBarrier(bool holdsBlock) override {
    if (!takesTurns)
      return;
    // The others would have to share the trial, or the condition that is not known.
    if (!machine.records() || machine.counters.size() != hostCounters ||
        machine.path != machine.device->entry) {
      machine.fuel = 0;
      return;
    }
    threads[current].wait = holdsBlock ? Wait::Block : Wait::Warp;
    sharedVariables = machine.device->sharedVariables;
    threads[current].fiber.suspend();
    machine.device->sharedVariables = sharedVariables;
  }

  std::optional<Term> exchange(const Node *call, const Term &own, Int lane) override {
    threads[current].offered = {call, own};
    machine.synchronize(false);
    const std::size_t source = current / limits::warpSize * limits::warpSize + lane;
    if (!takesTurns || source >= threads.size() || threads[source].published.first != call)
      return std::nullopt;
    return threads[source].published.second;
  }

  bool isShortOfStack() const override {
    return takesTurns && threads[current].fiber.isShortOfStack();
  }

private:
  enum class Wait : std::uint8_t { None, Warp, Block };
  /// What the executor and the machine hold for the thread that runs.
  struct State {
    Term path;
    std::vector<const Node *> calls;
    std::vector<Guard> guards;
    std::deque<Frame> frames;
    std::optional<DeviceState> device;
    unsigned loopDepth = 0;
    unsigned concreteDepth = 0;
  };
  struct Thread {
    Fiber fiber;
    State state;
    Wait wait = Wait::None;
    /// To the shuffle at which it waits, and to the one that its warp has last passed.
    std::pair<const Node *, Term> offered;
    std::pair<const Node *, Term> published;
  };

  void runThread() {
    const Term hostPath = machine.path;
    DeviceState &device = executor.enterDevice(launch);
    device.observer = this;
    device.keepsStores = keepsStores;
    device.sharedVariables = sharedVariables;
    device.run.blockIndex = indexOf(block, launch.grid);
    device.run.threadIndex = indexOf(current, launch.block);
    executor.invoke(launch.node, {launch.kernel}, arguments);
    launch.replay.inDoubt.merge(device.run.blindAccesses);
    sharedVariables = std::move(device.sharedVariables);
    machine.device.reset();
    machine.path = hostPath;
  }

  void swapState(State &state) {
    std::swap(state.path, machine.path);
    std::swap(state.calls, machine.calls);
    std::swap(state.guards, machine.guards);
    std::swap(state.frames, executor.frames);
    std::swap(state.device, machine.device);
    std::swap(state.loopDepth, machine.loopDepth);
    std::swap(state.concreteDepth, machine.concreteDepth);
  }

  /// Says whether some threads now wait for the rest of their warp.
  bool runWarp(std::size_t first) {
    const auto lanes =
        llvm::MutableArrayRef(threads).drop_front(first).take_front(limits::warpSize);
    current = first;
    for (Thread &thread : lanes) {
      if (!thread.fiber.hasEnded() && thread.wait == Wait::None) {
        swapState(thread.state);
        thread.fiber.resume();
        swapState(thread.state);
      }
      ++current;
    }
    bool waits = false;
    for (Thread &thread : lanes) {
      thread.published = std::exchange(thread.offered, {});
      if (thread.wait == Wait::Warp) {
        thread.wait = Wait::None;
        waits = true;
      }
    }
    return waits;
  }

  /// Says whether some thread has not ended.
  bool runToBlockBarrier() {
    for (std::size_t first = 0; first < threads.size(); first += limits::warpSize)
      while (runWarp(first))
        ;
    return llvm::any_of(threads, [](const Thread &thread) { return !thread.fiber.hasEnded(); });
  }

  Executor &executor;
  Machine &machine;
  Launch &launch;
  llvm::ArrayRef<Value> arguments;
  Watch watch;
  std::vector<Thread> threads;
  bool keepsStores;
  bool takesTurns;
  std::size_t hostCounters;
  Int block = 0;
  std::size_t current = 0;
  std::map<const Decl *, Term> sharedVariables;
};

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
        return !access.type->isVolatile;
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
  const unsigned haltsBefore = halts;
  Scheduler scheduler(*this, launch, arguments, keepsStores);
  // The last block is where a guard is missed, so it comes second.
  for (Int turn = 0; turn < blocks && machine.fuel != 0; ++turn)
    scheduler.runBlock(turn == 0 ? 0 : turn == 1 ? blocks - 1 : turn - 1);
  launch.replay.isComplete = machine.fuel != 0;
  halts = haltsBefore;
  machine.allowance -= budget - machine.fuel;
  machine.fuel = machine.trace.end == Trace::End::Returned ? hostFuel : 0;
  // What follows a race is one of many outcomes, and perhaps none that lockstep allows.
  const bool hasLockstepRace = llvm::any_of(launch.replay.conflicts, [](const auto &pair) {
    const Access &first = pair.first.access;
    const Access &second = pair.second.access;
    return first.kind != Access::Kind::Atomic && second.kind != Access::Kind::Atomic &&
           (first.phase == second.phase || pair.first.blockIndex != pair.second.blockIndex);
  });
  return launch.replay.isComplete && keepsStores && !hasLockstepRace;
}

} // namespace flatten::checker

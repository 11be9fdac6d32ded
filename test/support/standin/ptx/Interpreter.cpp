// Schedules the threads of a launch, and carries out the instructions that involve several.
#include "ptx/Interpreter.h"

#include "ptx/Thread.h"

#include <algorithm>
#include <list>
#include <span>

namespace standin::ptx {
namespace {

constexpr std::byte garbage{0xCD};

bool waitsForWarp(const Thread &thread) {
  return thread.waitingAt() && thread.waitingAt()->action == Action::Warp;
}

/// The member mask is the last input of every warp instruction.
bool namesLane(const Thread &thread, unsigned lane) {
  return thread.read(thread.waitingAt()->inputs.back()) >> lane & 1;
}

/// The value that `lane` receives, and whether its source lane exists.
std::array<Bits, 2> shuffle(std::span<Thread> warp, int lane) {
  const Instruction &instruction = *warp[lane].waitingAt();
  const int distance = static_cast<int>(warp[lane].read(instruction.inputs[1]) % warpLanes);
  const Bits control = warp[lane].read(instruction.inputs[2]);
  const int segment = static_cast<int>(control >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(control & 31) & ~segment);

  const bool up = instruction.has("up");
  int source = (lane & segment) | (distance & ~segment);
  if (up)
    source = lane - distance;
  else if (instruction.has("down"))
    source = lane + distance;
  else if (instruction.has("bfly"))
    source = lane ^ distance;
  const bool exists = up ? source >= bound : source <= bound;
  const bool present = exists && source < std::ssize(warp) && waitsForWarp(warp[source]);
  const Thread &giver = warp[present ? source : lane];
  return {giver.read(giver.waitingAt()->inputs[0]), exists};
}

Bits vote(std::span<Thread> warp, const Thread &voter) {
  Bits members = 0, ballot = 0;
  for (unsigned lane = 0; lane < warp.size(); ++lane) {
    if (!namesLane(voter, lane) || !waitsForWarp(warp[lane]))
      continue;
    members |= Bits{1} << lane;
    ballot |= (warp[lane].read(warp[lane].waitingAt()->inputs[0]) & 1) << lane;
  }
  const Instruction &instruction = *voter.waitingAt();
  if (instruction.has("ballot"))
    return ballot;
  if (instruction.has("any"))
    return ballot != 0;
  return ballot == members || (instruction.has("uni") && ballot == 0);
}

/// Completes the instructions at which lanes wait for their warp. False if none does.
bool exchangeWithin(std::span<Thread> warp) {
  std::vector<std::pair<Thread *, std::array<Bits, 2>>> outcomes;
  for (int lane = 0; lane < std::ssize(warp); ++lane) {
    Thread &thread = warp[lane];
    if (!waitsForWarp(thread))
      continue;
    outcomes.emplace_back(&thread, std::array<Bits, 2>{});
    if (thread.waitingAt()->has("shfl"))
      outcomes.back().second = shuffle(warp, lane);
    else if (thread.waitingAt()->has("vote"))
      outcomes.back().second = {vote(warp, thread)};
  }
  for (const auto &[thread, results] : outcomes)
    thread->resume(results);
  return !outcomes.empty();
}

/// Runs a warp until each of its lanes has ended or reached a barrier. False if one paused first.
bool runWarp(std::span<Thread> warp) {
  do {
    for (Thread &thread : warp)
      thread.run();
    if (std::ranges::any_of(warp, &Thread::canRun))
      return false;
  } while (exchangeWithin(warp));
  return true;
}

/// Runs a block to its end. False if a thread paused first.
bool runBlock(std::span<Thread> threads) {
  bool atBarrier = true;
  while (atBarrier) {
    bool arrived = true;
    for (std::size_t first = 0; first < threads.size(); first += warpLanes)
      arrived &=
          runWarp(threads.subspan(first, std::min<std::size_t>(warpLanes, threads.size() - first)));
    if (!arrived)
      return false;
    atBarrier = false;
    for (Thread &thread : threads) {
      if (thread.waitingAt()) {
        thread.resume({});
        atBarrier = true;
      }
    }
  }
  return true;
}

template <class Action> void forEachIndex(dim3 extent, Action action) {
  for (unsigned z = 0; z < extent.z; ++z)
    for (unsigned y = 0; y < extent.y; ++y)
      for (unsigned x = 0; x < extent.x; ++x)
        action(uint3{x, y, z});
}

/// A block with its threads, which refer to it.
struct Resident {
  Resident(const Launch &launch, Memory &memory, Address workspace)
      : block{launch, memory, workspace} {
    forEachIndex(launch.block, [&](uint3 index) {
      threads.emplace_back(block, index, threads.size() % warpLanes);
    });
  }

  void start(uint3 index) {
    block.index = index;
    block.staticShared.assign(block.launch.kernel->module->sharedBytes, garbage);
    block.dynamicShared.assign(block.launch.dynamicSharedBytes, garbage);
    for (Thread &thread : threads)
      thread.start();
  }

  Block block;
  std::vector<Thread> threads;
};

void runTogether(const Launch &launch, Memory &memory) {
  // The size and the barrier that cooperative_groups expects of the driver.
  const Address workspace = memory.allocate(Origin::Variable, 2 * sizeof(unsigned))->start;
  std::list<Resident> running;
  forEachIndex(launch.grid,
               [&](uint3 index) { running.emplace_back(launch, memory, workspace).start(index); });
  while (!running.empty())
    for (auto next = running.begin(); next != running.end();)
      next = runBlock(next->threads) ? running.erase(next) : std::next(next);
  memory.release(Origin::Variable, workspace);
}

} // namespace

void run(const Launch &launch, Memory &memory) {
  if (launch.cooperative)
    return runTogether(launch, memory);
  Resident resident(launch, memory, 0);
  forEachIndex(launch.grid, [&](uint3 index) {
    resident.start(index);
    runBlock(resident.threads);
  });
}

} // namespace standin::ptx

#include "check/execute/Watch.h"

#include "check/execute/Limits.h"

namespace flatten::checker {

bool Watch::see(Access access, Int block, Int thread) {
  const Target &target = access.target;
  const auto isFixed = [](const Subscript &subscript) { return subscript.index.constant(); };
  if (!target.position.constant() || !target.size.constant() ||
      !llvm::all_of(access.subscripts, isFixed)) {
    result.inDoubt.insert(access.node);
    return true;
  }
  const bool isInside =
      Interval{0, target.size->value - access.bytes()}.contains(target.offset->range) &&
      llvm::all_of(access.subscripts, [](const Subscript &subscript) {
        return Interval{0, subscript.count - 1}.contains(subscript.index->range);
      });
  const DeviceState &device = *machine.device;
  if (access.when != device.entry) {
    if (!isInside)
      result.inDoubt.insert(access.node);
    return true;
  }
  if (isInside && target.object->space == Space::Private)
    return true;
  const bool changesNothing =
      access.kind == Access::Kind::Write && access.stored->isKnown &&
      machine.memory.read(target.object->id, target.position, access.bytes(), 1)
              .value_or(machine.unknown())
              .term == access.stored;
  Deed deed{device.run.blockIndex, device.run.threadIndex, std::move(access)};
  if (isInside)
    return compareWithEarlier({std::move(deed), block, thread, device.isPhaseSure, changesNothing});
  result.overruns.push_back(std::move(deed));
  return false;
}

bool Watch::compareWithEarlier(Visit visit) {
  const Access &access = visit.deed.access;
  std::vector<Visit> &earlier = visits[{access.target.object, access.target.position->value}];
  bool isNew = true;
  bool goesOn = true;
  for (const Visit &old : earlier) {
    const Access &other = old.deed.access;
    const bool inBlock = old.block == visit.block;
    const bool inPhase = other.blockPhase == access.blockPhase;
    isNew &= other.node != access.node || other.kind != access.kind || (inBlock && !inPhase);
    const bool isOrdered = inBlock && (old.thread == visit.thread || !inPhase || !old.isPhaseSure ||
                                       !visit.isPhaseSure);
    const bool isHarmless = other.kind != access.kind ? old.changesNothing || visit.changesNothing
                                                      : access.kind != Access::Kind::Write ||
                                                            other.stored == access.stored;
    if (isOrdered || isHarmless)
      continue;
    const bool inWarp = inBlock && old.thread / limits::warpSize == visit.thread / limits::warpSize;
    if (seen.insert({other.node, access.node, other.kind, access.kind, inWarp}).second)
      result.conflicts.emplace_back(old.deed, visit.deed);
    goesOn &= !inWarp || other.phase != access.phase || !machine.device->keepsStores ||
              access.target.object->space != Space::Shared || other.kind == Access::Kind::Atomic ||
              access.kind == Access::Kind::Atomic;
  }
  if (isNew)
    earlier.push_back(std::move(visit));
  return goesOn;
}

} // namespace flatten::checker

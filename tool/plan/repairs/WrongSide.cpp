// Rows and lists that are used on the wrong side of the link, where no view can take their place:
// in structs, of lengths that only the loop knows, or strings. Each moves to managed memory, and a
// host list that is a variable is uploaded for the launch.
#include "analysis/Levels.h"
#include "analysis/Order.h"
#include "analysis/Trespasses.h"
#include "plan/copies/SingleRows.h"
#include "plan/repairs/Repairs.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

constexpr const char *nowManaged = "it is now in managed memory, which both sides can use";

bool holdsPointers(const Type *type) {
  return depthOf(type) > 0 || llvm::any_of(scalarOf(type)->fields, [](const Decl *field) {
           return holdsPointers(field->type);
         });
}

bool isUnrepaired(const FamilyPlan &family) {
  return !family.faults.empty() && family.outcome == Outcome::Unchanged;
}

/// Its faults are gone once kernels can reach the memory that its tables point to.
bool isOnlyMisplaced(const FamilyPlan &family, const Values &values) {
  const auto copiesWholeTable = [&](const Operation &copy) {
    const Product factors = copy.transfer ? values.expanded({copy.transfer->bytes}) : Product();
    return copy.source.base && isTable(copy.source.base) &&
           !hasVectorRows(copy.source.base->type) && !hasVectorRows(copy.target.base->type) &&
           llvm::any_of(factors, [&](const Node *factor) {
             return factor->is(Kind::SizeOf) && depthOf(factor->operandType) > 0 &&
                    (factors.size() > 1 || isArray(factor->operandType));
           });
  };
  const auto isMisplaced = [&](const Fault &fault) {
    return llvm::StringRef(fault.name).ends_with("-in-kernel") ||
           fault.name == "device-table-on-host" || fault.name == "device-memory-on-host" ||
           (family.reading.has(Op::CopyData) &&
            (fault.name == "table-without-rows" || fault.name == "table-copied-as-data"));
  };
  return llvm::all_of(family.faults, isMisplaced) &&
         llvm::all_of(family.reading.operations, [&](const Operation &operation) {
           return !operation.is(Op::CopyData) || copiesWholeTable(operation);
         });
}

bool canMoveAlone(const Node *call) {
  if (calls(call, {"cudaMalloc"}))
    return call->range && canBeRenamed(call);
  if (!call->is(Kind::New))
    return calls(call, {"malloc", "calloc", "strdup"}) && canBeRenamed(call);
  return call->is(Operator::NewArray) && asAllocation(call)->isPlain && call->range &&
         !(call->function && call->function->isInstantiation);
}

/// A literal, or the text of a std::string.
bool isHostString(const Node *value) {
  value = withoutCasts(value);
  return (value->is(Kind::Literal) && isArray(value->type)) ||
         calls(value, {"std::basic_string::c_str"});
}

Fault faultAt(const Node *access, std::string repair) {
  const bool isList = holdsPointers(access->type);
  const std::string pointer = quoted(access->children.front());
  if (!runsOnDevice(access->function))
    return {isList ? "device-table-on-host" : "device-memory-on-host", access->location,
            "host code uses what " + pointer + " points to, but that is device memory",
            std::move(repair), Outcome::Packed};
  return {isList ? "host-table-in-kernel" : "host-rows-in-kernel", access->location,
          "the kernel uses what " + pointer +
              " points to, but that is host memory, which the GPU cannot reach",
          std::move(repair), Outcome::Packed};
}

/// Memory that is used on the wrong side, and what would allow that.
struct Case {
  Fault fault;
  const Decl *slot = nullptr;
  Cells cells;
  std::vector<const Node *> allocations;
  std::vector<const Node *> frees;
  std::vector<const Node *> launchArguments;
  const Decl *kernel = nullptr;
  std::vector<ElementAccess> stringReads;
};

class WrongSide {
public:
  WrongSide(Plan &plan, const Context &context) : context(context), pointsTo(context.pointsTo) {
    for (FamilyPlan &family : plan.families)
      tables.emplace_back(&family, memoryOf(family, pointsTo));
  }

  std::vector<Case> findCases() const {
    std::vector<Case> cases;
    Cells known;
    for (const FamilyPlan *family : llvm::make_first_range(tables))
      if (std::optional<Case> strings = hostStringsOf(*family)) {
        cases.push_back(std::move(*strings));
        known |= wholeObjectsOf(family->usage().rows);
      }
    for (const Trespass &read : findTrespasses(context)) {
      // `team[r].count` and `team[r].lap` are one array.
      const Cells whole = wholeObjectsOf(read.cells);
      if (!known.contains(whole) && !isMended(read.access, whole) && isListOrRow(read)) {
        cases.push_back(caseOf(read.access, whole));
        known |= whole;
      }
    }
    return cases;
  }

  /// The families whose tables or rows are among the cells.
  std::vector<FamilyPlan *> familiesAt(const Cells &cells) const {
    std::vector<FamilyPlan *> found;
    for (const auto &[family, memory] : tables)
      if (memory.intersects(cells))
        found.push_back(family);
    return found;
  }

private:
  Cells wholeObjectsOf(const Cells &cells) const {
    return pointsTo.overlapping(pointsTo.overlapping(cells));
  }

  /// A table that became a view was repaired, even if nothing had found it faulty.
  bool isMended(const Node *access, const Cells &cells) const {
    return llvm::any_of(familiesAt(cells), [&](FamilyPlan *family) {
      if (family->isView() && family->faults.empty() && !family->usage().rows.intersects(cells))
        family->faults.push_back(faultAt(access, nowAView));
      return !family->faults.empty() && !isUnrepaired(*family);
    });
  }

  /// A plain buffer that is passed by mistake may have a twin on the device that was meant.
  bool isListOrRow(const Trespass &read) const {
    const auto isLoaded = [&](const Node *pointer) {
      pointer = context.values.resolved(pointer);
      return findIn(pointer, [](const Node *part) {
        return part->isAny(Kind::Member, Kind::Subscript, Operator::Dereference) &&
               part->type->kind == Type::Kind::Pointer;
      });
    };
    const Node *pointer = read.access->children.front();
    const Decl *variable = namedBy(pointer);
    // `list[i].row[k]`, and not `buffers.onDevice[k]`
    if (!read.isByKernel())
      return holdsPointers(read.access->type) ||
             findIn(context.values.resolved(pointer), [](const Node *part) {
               return part->is(Kind::Subscript) && holdsPointers(part->type);
             });
    return holdsPointers(read.access->type) || isLoaded(pointer) ||
           (variable && llvm::any_of(context.values.of(variable).values, [&](const Node *value) {
              return runsOnDevice(value->function) && isLoaded(value);
            }));
  }

  Case caseOf(const Node *access, const Cells &cells) const {
    const bool isList = holdsPointers(access->type);
    const Node *name = findIn(access, [](const Node *part) { return namedBy(part) != nullptr; });
    Case found{.fault = faultAt(access, ""),
               .slot = name ? namedBy(name) : access->function,
               .cells = cells,
               .kernel = access->function};
    if (!runsOnDevice(access->function)) {
      if (findDeviceAllocations(found))
        found.fault.repair = nowManaged;
      return found;
    }
    if (!hasOneMeaning(cells, isList))
      return found;
    if (findAllocations(found))
      found.fault.repair = nowManaged;
    else if (isList && findLaunchArguments(found))
      found.fault.repair = "the launch now gets a copy in device memory";
    return found;
  }

  /// Sharing the memory does what the copies that the author left out would have done.
  bool hasOneMeaning(const Cells &cells, bool isList) const {
    const bool isWritten = isWrittenByKernel(cells, context);
    // The program has a copy of its own on the device, and may have meant that one.
    if ((isWritten || !isList) && (!cudaCopiesAt(cells, false, context).empty() ||
                                   !cudaCopiesAt(cells, true, context).empty()))
      return false;
    if (!isWritten)
      return true;
    // `cudaMemcpy(results, dev, ...)` is to leave the input alone, and two uploads make two arrays.
    Cells onHost;
    Cells onDevice;
    bool isOneArray = true;
    walk(context.program, [&](const Node *node) {
      const std::optional<Transfer> copy = isCudaCall(node) ? asTransfer(node) : std::nullopt;
      if (!copy || !copy->source)
        return;
      const Cells source = pointsTo.targetsOf(withoutCasts(copy->source));
      const Cells destination = pointsTo.targetsOf(withoutCasts(copy->destination));
      if (!pointsTo.reachableFrom(source).intersects(cells))
        return;
      const auto agrees = [](Cells &known, const Cells &end) {
        return known.empty() ? !(known = end).empty() : known == end;
      };
      isOneArray &= agrees(onHost, copy->isDownload() ? destination : source) &&
                    agrees(onDevice, copy->isDownload() ? source : destination);
    });
    return isOneArray;
  }

  /// The calls that make the cells, with their twins, and all the memory that those make.
  std::pair<llvm::SetVector<const Node *>, Cells> allocationsOf(const Cells &cells) const {
    llvm::SetVector<const Node *> allocations;
    for (const Node *call : pointsTo.callsThatMake(cells))
      allocations.insert_range(twinsOf(call, context.program));
    Cells memory;
    for (const Node *call : allocations)
      memory |= pointsTo.cellsMadeBy(call);
    return {std::move(allocations), std::move(memory)};
  }

  bool findAllocations(Case &found) const {
    const auto [allocations, memory] = allocationsOf(found.cells);
    const std::optional<std::vector<const Node *>> frees = hostFreesOf(memory, context);
    const auto isReplanned = [](const FamilyPlan *family) {
      return family->isView() ||
             (family->space == Space::Host && family->outcome == Outcome::Block);
    };
    if (!memory.contains(found.cells) || !llvm::all_of(allocations, canMoveAlone) || !frees ||
        !llvm::all_of(*frees, canBeRenamed) || llvm::any_of(familiesAt(memory), isReplanned))
      return false;
    found.allocations = {allocations.begin(), allocations.end()};
    found.frees = *frees;
    return true;
  }

  bool findDeviceAllocations(Case &found) const {
    const auto [allocations, memory] = allocationsOf(found.cells);
    const std::optional<std::vector<const Node *>> frees = cudaFreesOf(memory, context);
    const auto isReplanned = [](const FamilyPlan *family) {
      return family->isView() || !family->blocks.empty();
    };
    if (!llvm::all_of(allocations, canMoveAlone) || !frees || !llvm::all_of(*frees, canBeRenamed) ||
        llvm::any_of(familiesAt(memory), isReplanned))
      return false;
    found.allocations = {allocations.begin(), allocations.end()};
    found.frees = *frees;
    return true;
  }

  /// Every way to the list starts at a launch that names all of it.
  bool findLaunchArguments(Case &found) const {
    std::vector<const Node *> arguments;
    const bool hasOtherWay = findIn(context.program, [&](const Node *node) {
      if (const std::optional<Transfer> copy = asTransfer(node); copy && copy->source)
        return pointsTo
            .reachableFrom(pointsTo.contentOf(
                pointsTo.overlapping(pointsTo.targetsOf(withoutCasts(copy->source)))))
            .intersects(found.cells);
      return node->is(Kind::Launch) && llvm::any_of(argumentsOf(node), [&](const Node *argument) {
               const Node *list = withoutCasts(argument);
               if (!pointsTo.reachableFrom(pointsTo.targetsOf(list)).intersects(found.cells))
                 return false;
               arguments.push_back(list);
               const bool isWhole = vectorMethod(list) == "data" ||
                                    (isArray(list->type) && !isArray(list->type->element));
               return !isWhole || !isPure(list) ||
                      !pointsTo.targetsOf(list).intersects(found.cells);
             });
    });
    if (hasOtherWay || arguments.empty() || isWrittenByKernel(found.cells, context))
      return false;
    found.launchArguments = std::move(arguments);
    return true;
  }

  /// `const char *words[] = {"oboe", "harp"};`, whose entries point to no cell.
  std::optional<Case> hostStringsOf(const FamilyPlan &family) const {
    if (family.outcome != Outcome::Unchanged || family.reading.rank != 2 ||
        family.reading.has(Op::MakeRow) || family.usage().tableEscapes ||
        context.effects.ofProgram().has(Role::Registers))
      return std::nullopt;
    std::vector<const Node *> entries;
    for (const Node *value : family.family().inflows)
      if (value->isAny(Kind::InitList, Kind::Construct))
        if (const Node *list = findIn(value, [](const Node *n) { return n->is(Kind::InitList); }))
          llvm::append_range(entries, list->children);
    for (const Node *action : family.family().actions)
      if (action->is(Operator::Store) && depthOf(action) == 1)
        entries.push_back(action->rhs());
      else if (vectorMethod(action) == "push_back")
        entries.push_back(action->argument(0));
    llvm::erase_if(entries,
                   [](const Node *entry) { return entry->isAny(Kind::Null, Kind::Empty); });
    const auto isRead = [&](const ElementAccess &access) {
      return isDeviceOnly(access.node->function) && isSureToRun(access.node, context);
    };
    const auto read = llvm::find_if(family.usage().accesses, isRead);
    const auto isOnHost = [](const Node *entry) {
      return isHostString(entry) && !runsOnDevice(entry->function);
    };
    if (entries.empty() || !llvm::all_of(entries, isOnHost) ||
        read == family.usage().accesses.end() ||
        llvm::any_of(family.family().slots, [](const Decl *slot) {
          return slot->kind == Decl::Kind::Global && (slot->onDevice || slot->isManaged);
        }))
      return std::nullopt;
    Case found{.fault = {"host-rows-in-kernel", read->node->location,
                         "the kernel reads " + quoted(read->node) +
                             ", but those strings are in host memory, which the GPU cannot reach",
                         "", Outcome::Packed},
               .slot = family.family().slots.front(),
               .kernel = read->node->function,
               .stringReads = family.usage().accesses};
    const auto writes = [](const ElementAccess &access) { return access.writes; };
    if (llvm::none_of(family.usage().accesses, writes) && !family.usage().writesThroughRows &&
        llvm::none_of(entries, [](const Node *entry) { return entry->location.file->seenAsC; })) {
      found.fault.repair = "the list now points to copies in managed memory";
      llvm::transform(entries, std::back_inserter(found.allocations), withoutCasts);
    }
    return found;
  }

  const Context &context;
  const PointsTo &pointsTo;
  std::vector<std::pair<FamilyPlan *, Cells>> tables;
};

bool isOneRecord(const Cells &cells, const PointsTo &pointsTo) {
  const Decl *variable = cells.empty() ? nullptr : pointsTo.variableOf(cells.find_first());
  return variable && variable->type->kind == Type::Kind::Record;
}

bool isAccessedBy(const FamilyPlan &family, const Decl *kernel) {
  return llvm::any_of(family.usage().accesses,
                      [&](const ElementAccess &access) { return access.node->function == kernel; });
}

} // namespace

Cells memoryOf(const FamilyPlan &family, const PointsTo &pointsTo) {
  Cells memory = family.usage().rows;
  for (const Node *table : family.family().mentions)
    if (depthOf(table) <= family.reading.rank)
      memory |= pointsTo.targetsOf(table);
  return memory;
}

std::vector<Range> usesOfMemory(const FamilyPlan &family) {
  const PointsTo &pointsTo = family.reading.context->pointsTo;
  const Cells memory = memoryOf(family, pointsTo);
  std::vector<Range> uses;
  for (const Touch *touch : pointsTo.touchesOf(memory))
    uses.push_back((isCudaCall(touch->at) ? touch->at : touch->through)->location);
  for (const Node *call : pointsTo.callsThatMake(memory))
    uses.push_back(call->location);
  for (const Node *table : family.family().mentions)
    uses.push_back(table->location);
  for (const ElementAccess &access : family.usage().accesses)
    uses.push_back(access.node->location);
  return uses;
}

std::vector<FamilyPlan *> repairWrongSide(Plan &plan, Singles &singles, const Context &context) {
  const WrongSide memory(plan, context);
  std::vector<Case> cases = memory.findCases();
  if (cases.empty())
    return {};
  const auto isMisplaced = [&](const FamilyPlan *family) {
    return isOnlyMisplaced(*family, context.values);
  };
  // Half a repair helps nobody.
  const bool isRepaired = llvm::all_of(cases, [&](const Case &each) {
    return !each.fault.repair.empty() && llvm::all_of(memory.familiesAt(each.cells), isMisplaced);
  });
  FamilyPlan &owner = singles.add(cases.front().slot, Space::Managed, Outcome::Packed, context);
  owner.isReported = false;
  for (const Case &each : cases) {
    owner.reading.usage.rows |= each.cells;
    llvm::append_range(owner.reading.usage.accesses, each.stringReads);
  }
  if (isRepaired && owner.outcome != Outcome::Unchanged) {
    for (Case &each : cases) {
      for (FamilyPlan *family : memory.familiesAt(each.cells))
        family->faults.clear();
      owner.faults.push_back(std::move(each.fault));
      llvm::append_range(owner.madeManaged, each.allocations);
      llvm::copy_if(each.allocations, std::back_inserter(owner.pooled), isCudaCall);
      for (const Node *release : each.frees)
        (isCudaCall(release) ? owner.pooledFrees : owner.rowReleases).push_back(release);
      llvm::append_range(owner.uploadedTables, each.launchArguments);
    }
    // They were proven for memory that one side could not see.
    llvm::erase_if(plan.batches, [&](const Batch &batch) {
      const Effects::Summary &loop = context.effects.of(batch.loop);
      return (loop.reads | loop.writes).intersects(owner.usage().rows);
    });
    return {};
  }
  owner.outcome = Outcome::Unchanged;
  std::vector<FamilyPlan *> inVain;
  for (Case &each : cases) {
    each.fault.repair.clear();
    bool concernsTable = false;
    for (FamilyPlan &family : plan.families) {
      if (family.faults.empty() || &family == &owner || !isAccessedBy(family, each.kernel))
        continue;
      concernsTable = true;
      if (!isUnrepaired(family))
        inVain.push_back(&family);
    }
    // One struct on the host's stack is the checker's to report, unless it spoils a repair.
    const auto isKnown = [](const FamilyPlan *family) { return isUnrepaired(*family); };
    if (llvm::none_of(memory.familiesAt(each.cells), isKnown) &&
        (concernsTable || !isOneRecord(each.cells, context.pointsTo)))
      owner.faults.push_back(std::move(each.fault));
  }
  return inVain;
}

} // namespace flatten::plan

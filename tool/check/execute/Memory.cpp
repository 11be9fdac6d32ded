#include "check/execute/Memory.h"

#include "check/solver/Reasoning.h"

namespace flatten::checker {
namespace {

constexpr std::size_t mostWritesPerObject = 128;
constexpr std::size_t mostAlternatives = 24;
/// Further values at fixed places are kept as data.
constexpr std::size_t mostSingleCells = 32;

Int modulo(Int value, Int modulus) { return value - floorDivide(value, modulus) * modulus; }

/// The values of the counters for which a generalized write can hit the wanted position.
Substitution iterationThatHits(const Term &wanted, Term position, llvm::ArrayRef<Term> counters) {
  std::vector<Summand> strides;
  for (const Term &counter : counters) {
    strides.push_back({factorOf(position, counter), counter});
    position = position - strides.back().factor * counter;
  }
  std::ranges::sort(strides, std::greater(), &Summand::factor);
  Substitution iteration;
  Term rest = wanted - position;
  for (const auto &[stride, counter] : strides) {
    iteration[counter] = quotient(rest, stride);
    rest = remainder(rest, stride);
  }
  return iteration;
}

} // namespace

Region Region::of(const Term &position, Int size, const Term &assumption) {
  return {rangeWhere(assumption, position), size, commonFactorOf(position),
          constantPartOf(position)};
}

bool Region::overlaps(const Region &other) const {
  if (!Interval{starts.low, starts.high + size - 1}.overlaps(
          {other.starts.low, other.starts.high + other.size - 1}))
    return false;
  const Int period = greatestCommonDivisor(step, other.step);
  if (period == 0)
    return true;
  const Int distance = modulo(other.phase - phase, period);
  return distance < size || period - distance < other.size;
}

bool Region::covers(const Region &other) const {
  if (step <= size)
    return starts.low <= other.starts.low && other.starts.high + other.size <= starts.high + size;
  return starts.contains(other.starts) && other.size <= size && other.step % step == 0 &&
         (other.phase - phase) % step == 0;
}

const Memory::Writes &Memory::writesOf(unsigned object) const {
  static const Writes none;
  return object < contents.size() ? contents[object] : none;
}

Memory::Writes &Memory::modify(unsigned object) {
  if (object >= contents.size())
    contents.resize(object + 1);
  if (!trials.empty())
    trials.back().saved.try_emplace(object, contents[object]);
  return contents[object];
}

std::optional<Value> Memory::readData(const Write &write, const Region &wanted) const {
  const Data &data = *write.data;
  const Int first = wanted.starts.low - write.position->value;
  const bool isReadable = wanted.isOnePlace() && write.region.covers(wanted);
  if (!data.bytes.empty()) {
    if (!isReadable || wanted.size > Int(sizeof(std::uint64_t)))
      return Value{freshUnknown()};
    Int number = 0;
    for (Int index = first + wanted.size; index-- > first;)
      number = number << 8 | static_cast<unsigned char>(data.bytes[index % data.bytes.size()]);
    return Value{number};
  }
  const auto after =
      data.cells.lower_bound(wanted.starts.high - write.position->value + wanted.size);
  if (after == data.cells.begin())
    return std::nullopt;
  const auto cell = std::prev(after);
  if (cell->first + cell->second.size <= first)
    return std::nullopt;
  return isReadable && cell->first == first && cell->second.size == wanted.size
             ? cell->second.value
             : Value{freshUnknown()};
}

std::optional<Value> Memory::read(unsigned object, const Term &position, Int size,
                                  const Term &assumption) const {
  const Region wanted = Region::of(position, size, assumption);
  // Most reads are of a plain variable.
  if (const Writes &writes = writesOf(object); !writes.empty() && position.constant())
    if (const Write &last = writes.back(); last.kind == Write::Kind::Scalar && last.guard == 1 &&
                                           last.position == position && last.region.size == size)
      return last.value;

  Int placesLeft =
      wanted.step == 0 ? 1 : (wanted.starts.high - wanted.starts.low) / wanted.step + 1;
  std::vector<std::pair<Term, Value>> alternatives;
  for (const Write &write : llvm::reverse(writesOf(object))) {
    if (!write.region.overlaps(wanted))
      continue;
    if (write.kind == Write::Kind::Data) {
      std::optional<Value> value = readData(write, wanted);
      if (!value)
        continue;
      if (value->term->isKnown)
        alternatives.emplace_back(1, std::move(*value));
      break;
    }
    if (write.kind == Write::Kind::Zeros && write.region.covers(wanted))
      alternatives.push_back({1, {0}});
    if (write.kind != Write::Kind::Scalar || write.region.size != size || !position->isExact ||
        alternatives.size() == mostAlternatives)
      break;

    const Substitution iteration = iterationThatHits(position, write.position, write.counters);
    Term hits = substitute(write.guard, iteration) &&
                equal(substitute(write.position, iteration), position);
    for (const auto &[counter, value] : iteration)
      hits = hits && atMost(0, value) && atMost(value, counter->range.high);
    // Once the writes have named every place that can be meant, the last needs no test.
    const bool isLastPlace = write.region.isOnePlace() && write.guard == 1 && --placesLeft == 0;
    hits = isLastPlace ? 1 : simplifyWhere(assumption, hits);
    alternatives.push_back({hits, {substitute(write.value.term, iteration), write.value.origin}});
    if (hits == 1)
      break;
  }
  if (alternatives.empty())
    return std::nullopt;
  Value result{freshUnknown()};
  for (const auto &[hits, value] : llvm::reverse(alternatives))
    if (hits != 0)
      result = {select(hits, value.term, result.term), value.origin};
  return result;
}

void Memory::markUsed(unsigned object) {
  if (object >= used.size())
    used.resize(object + 1);
  used[object] = true;
}

/// Fails if the latest write is no data of the object's own, or holds cells of another shape.
bool Memory::addCell(Writes &writes, const Write &cell) {
  Write &last = writes.back();
  if (last.kind != Write::Kind::Data || !last.takesCells || last.data.use_count() != 1)
    return false;
  Data &data = *last.data;
  const Int position = cell.position->value;
  const Int size = cell.region.size;
  if (auto old = data.cells.lower_bound(position + size); old != data.cells.begin())
    if (--old; old->first + old->second.size > position &&
               (old->first != position || old->second.size != size))
      return false;
  data.cells[position] = {size, cell.value};
  for (const unsigned pointee : objectsIn(cell.value.term))
    data.pointees.insert(pointee);
  data.fingerprint = fingerprint({data.fingerprint, cell.position, cell.value.term});
  const Int start = std::min(last.region.starts.low, position);
  const Int end = std::max(last.region.starts.low + last.region.size, position + size);
  last.region = Region::of(start, end - start);
  return true;
}

void Memory::add(unsigned object, Write write) {
  markUsed(object);
  const bool isCell = write.kind == Write::Kind::Scalar && write.position.constant();
  write.moment = now();
  changes.push_back({object, write.region, isCell ? write.type : nullptr});
  if (write.kind == Write::Kind::Garbage && writesOf(object).empty())
    return;
  Writes &writes = modify(object);
  const bool isPlainCell = isCell && write.guard == 1;
  if (isPlainCell && !writes.empty() && addCell(writes, write))
    return;
  const bool hasGaps = write.kind == Write::Kind::Data && write.data->bytes.empty();
  if (write.kind == Write::Kind::Scalar ? isPlainCell : !hasGaps)
    std::erase_if(writes, [&](const Write &old) { return write.region.covers(old.region); });
  if (writes.size() == mostWritesPerObject)
    writes.erase(writes.begin());
  if (isPlainCell && writes.size() >= mostSingleCells) {
    writes.push_back({.kind = Write::Kind::Data,
                      .region = write.region,
                      .moment = write.moment,
                      .data = std::make_shared<Data>(),
                      .takesCells = true});
    addCell(writes, write);
    return;
  }
  if (write.kind != Write::Kind::Garbage || !writes.empty())
    writes.push_back(std::move(write));
}

void Memory::write(unsigned object, const Term &position, const Type *type, Value value,
                   const Term &guard) {
  Write write{Write::Kind::Scalar, Region::of(position, storageSizeOf(type), guard), position, type,
              std::move(value)};
  if (!position.constant()) {
    write.guard = guard;
    if (!position->isExact || !write.value.term->isKnown)
      write.kind = Write::Kind::Garbage;
  } else if (guard != 1) {
    const std::optional<Value> old = read(object, position, write.region.size, 1);
    write.value.term = select(guard, write.value.term, old ? old->term : freshUnknown());
  }
  add(object, std::move(write));
}

void Memory::zero(unsigned object, const Term &position, Int size, const Term &guard) {
  const bool isCertain = position.constant() && guard == 1;
  add(object, {isCertain ? Write::Kind::Zeros : Write::Kind::Garbage, Region::of(position, size),
               position});
}

void Memory::fill(unsigned object, Int position, Int size, std::string bytes) {
  if (size > 0)
    add(object, {.kind = Write::Kind::Data,
                 .region = Region::of(position, size),
                 .position = position,
                 .data = std::make_shared<Data>(Data{.bytes = std::move(bytes)})});
}

void Memory::copy(unsigned to, const Term &toPosition, unsigned from, const Term &fromPosition,
                  Int size, const Term &guard) {
  const Writes source = writesOf(from);
  const Region copied = Region::of(fromPosition, size, guard);
  const Region whole = Region::of(toPosition, size, guard);
  forget(to, whole);
  for (Write write : source) {
    if (!write.region.overlaps(copied))
      continue;
    const Interval start = rangeWhere(guard, write.position - fromPosition);
    if (write.kind == Write::Kind::Zeros && write.region.covers(copied)) {
      zero(to, toPosition, size, guard);
    } else if (write.kind != Write::Kind::Scalar && write.region.isOnePlace() && guard == 1 &&
               toPosition.constant() && fromPosition.constant()) {
      const Int shift = toPosition->value - fromPosition->value;
      const Int first = std::max(write.region.starts.low, fromPosition->value);
      const Int end =
          std::min(write.region.starts.low + write.region.size, fromPosition->value + size);
      write.region = Region::of(first + shift, end - first);
      write.position = write.position + shift;
      write.takesCells = false;
      add(to, std::move(write));
    } else if (write.kind == Write::Kind::Scalar && toPosition->isExact &&
               Interval{0, size - write.region.size}.contains(start)) {
      write.position = write.position - fromPosition + toPosition;
      write.region = Region::of(write.position, write.region.size, guard);
      write.guard = write.guard && guard;
      add(to, std::move(write));
    } else if (const auto shift = (toPosition - fromPosition).constant();
               shift && copied.covers(write.region)) {
      const Region &old = write.region;
      forget(to, {{old.starts.low + *shift, old.starts.high + *shift},
                  old.size,
                  old.step,
                  old.phase + *shift});
    } else {
      forget(to, whole);
    }
  }
}

bool Memory::knows(unsigned object, const Region &region) const {
  for (const Write &write : llvm::reverse(writesOf(object))) {
    if (write.kind == Write::Kind::Garbage && write.region.covers(region))
      break;
    if (write.kind != Write::Kind::Garbage && write.region.overlaps(region))
      return true;
  }
  return false;
}

void Memory::forget(unsigned object, const Region &region) { add(object, {.region = region}); }

void Memory::forgetNumbers(unsigned object) {
  std::vector<Region> numbers;
  for (const Write &write : writesOf(object))
    if (write.kind != Write::Kind::Garbage && (!isPointer(write.type) || write.value.term == 0))
      numbers.push_back(write.region);
  for (const Region &region : numbers)
    forget(object, region);
}

std::vector<unsigned> Memory::pointeesOf(unsigned object) const {
  std::vector<unsigned> pointees;
  for (const Write &write : writesOf(object))
    if (write.kind == Write::Kind::Scalar)
      llvm::append_range(pointees, objectsIn(write.value.term));
    else if (write.kind == Write::Kind::Data)
      llvm::append_range(pointees, write.data->pointees);
  return pointees;
}

Term Memory::fingerprintOf(unsigned object) const {
  std::vector<Term> parts;
  for (const Write &write : writesOf(object))
    if (write.kind == Write::Kind::Scalar && write.value.term->isExact)
      parts.push_back(fingerprint({write.position, write.value.term}));
    else if (write.kind == Write::Kind::Data)
      parts.push_back(write.data->fingerprint);
  return fingerprint(std::move(parts));
}

/// Only a write that hits each place in one iteration at most can be read back.
bool Memory::generalize(Write &write, const Term &counter) {
  const Int stride = factorOf(write.position, counter);
  if (write.kind != Write::Kind::Scalar || stride < write.region.size ||
      dependsOn(write.position - stride * counter, counter))
    return false;
  for (const Term &inner : write.counters) {
    const Int other = factorOf(write.position, inner);
    if (stride <= other * inner->range.high && other <= stride * counter->range.high)
      return false;
  }
  // The loop may run again with the same counter.
  const Term own = variable("iteration", (counter + write.moment)->hash, counter->range);
  for (Term *term : {&write.position, &write.value.term, &write.guard})
    *term = substitute(*term, {{counter, own}});
  write.counters.insert(write.counters.begin(), own);
  return true;
}

void Memory::generalize(Moment start, const Term &counter) {
  std::set<unsigned> changed;
  for (const Change &change : llvm::drop_begin(changes, start))
    if (!writesOf(change.object).empty())
      changed.insert(change.object);
  for (const unsigned object : changed) {
    Writes &writes = modify(object);
    const auto recent = std::ranges::subrange(
        std::ranges::lower_bound(writes, start, {}, &Write::moment), writes.end());
    const Writes oneIteration(recent.begin(), recent.end());
    for (Write &write : recent) {
      // Another statement may overwrite the place in a later iteration.
      const bool isContested = llvm::any_of(oneIteration, [&](const Write &other) {
        const bool madeRoom = other.kind == Write::Kind::Garbage && other.moment < write.moment &&
                              other.region.covers(write.region);
        return other.region.overlaps(write.region) && other.position != write.position && !madeRoom;
      });
      if (isContested || !generalize(write, counter))
        write.kind = Write::Kind::Garbage;
    }
  }
}

void Memory::beginTrial() { trials.push_back({now(), {}}); }

std::vector<Memory::Change> Memory::endTrial() {
  Trial &trial = trials.back();
  for (auto &[object, writes] : trial.saved)
    contents[object] = std::move(writes);
  std::vector<Change> undone(changes.begin() + trial.start, changes.end());
  changes.resize(trial.start);
  trials.pop_back();
  return undone;
}

} // namespace flatten::checker

// The known contents of objects, as a list of writes for each. A write in a summarized loop stands
// for all its iterations, so a table of a million row pointers takes one entry.
#pragma once

#include "check/execute/Value.h"

#include <map>
#include <memory>
#include <set>

namespace flatten::checker {

/// The bytes that an access may touch: `size` of them from each `phase + n * step` in `starts`.
struct Region {
  Interval starts;
  Int size = 1;
  Int step = 1;
  Int phase = 0;

  static Region of(const Term &position, Int size, const Term &assumption = 1);
  bool isOnePlace() const { return starts.low == starts.high; }
  bool overlaps(const Region &other) const;
  bool covers(const Region &other) const;
};

class Memory {
public:
  /// One that differs from all before it.
  Term freshUnknown(std::vector<Term> dependsOn = {}) const {
    return unknown(++unknowns, std::move(dependsOn));
  }

  /// Empty if nothing is known.
  std::optional<Value> read(unsigned object, const Term &position, Int size,
                            const Term &assumption) const;
  /// Takes effect where the guard holds.
  void write(unsigned object, const Term &position, const Type *type, Value value,
             const Term &guard);
  void zero(unsigned object, const Term &position, Int size, const Term &guard);
  /// Repeats the bytes until the size is reached.
  void fill(unsigned object, Int position, Int size, std::string bytes);
  void copy(unsigned to, const Term &toPosition, unsigned from, const Term &fromPosition, Int size,
            const Term &guard);
  bool knows(unsigned object, const Region &region) const;
  void forget(unsigned object, const Region &region = {});
  void forgetNumbers(unsigned object);
  /// Nothing has ever been stored in it, not even in a trial.
  bool isFresh(unsigned object) const { return object >= used.size() || !used[object]; }
  void markUsed(unsigned object);
  /// The objects that the object's known contents point into.
  std::vector<unsigned> pointeesOf(unsigned object) const;

  /// Changes with the object's known contents.
  Term fingerprintOf(unsigned object) const;

  /// A point in the order of writes.
  using Moment = std::size_t;
  Moment now() const { return changes.size(); }
  /// Makes the writes since the start of one symbolic iteration stand for all iterations.
  void generalize(Moment start, const Term &counter);

  struct Change {
    unsigned object = 0;
    Region region;
    const Type *type = nullptr; ///< Set if it is one scalar at a fixed place.
  };
  /// Trials nest. Ending one undoes its changes and lists them.
  void beginTrial();
  std::vector<Change> endTrial();

private:
  /// Many values at fixed places, which only a read at a fixed place can find.
  struct Data {
    struct Cell {
      Int size = 0;
      Value value;
    };
    std::map<Int, Cell> cells;
    std::string bytes; ///< In place of cells.
    std::set<unsigned> pointees;
    Term fingerprint;
  };
  struct Write {
    enum class Kind : std::uint8_t { Scalar, Zeros, Garbage, Data };
    Kind kind = Kind::Garbage;
    Region region;
    Term position;
    const Type *type = nullptr;
    Value value;
    Term guard = 1;
    std::vector<Term> counters; ///< It happened for all their values. Outermost first.
    Moment moment = 0;
    std::shared_ptr<Data> data; ///< Its places count from `position`, and hold within `region`.
    bool takesCells = false;
  };
  using Writes = std::vector<Write>; ///< Oldest first.
  struct Trial {
    Moment start = 0;
    std::map<unsigned, Writes> saved;
  };

  const Writes &writesOf(unsigned object) const;
  Writes &modify(unsigned object);
  void add(unsigned object, Write write);
  static bool addCell(Writes &writes, const Write &cell);
  /// Empty if the data says nothing of these bytes.
  std::optional<Value> readData(const Write &write, const Region &wanted) const;
  static bool generalize(Write &write, const Term &counter);

  std::vector<Writes> contents;
  std::vector<bool> used;
  std::vector<Change> changes;
  std::vector<Trial> trials;
  mutable unsigned unknowns = 0;
};

} // namespace flatten::checker

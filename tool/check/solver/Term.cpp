#include "check/solver/Term.h"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <array>
#include <bit>

namespace flatten::checker {
namespace {

/// Larger terms become Unknown, which bounds the cost of every walk over a term.
constexpr unsigned largestTerm = 12000;

std::uint64_t mix(std::uint64_t hash, Int value) {
  const std::uint64_t words[] = {hash, static_cast<std::uint64_t>(value),
                                 static_cast<std::uint64_t>(value >> 64)};
  return llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t *>(words), sizeof words});
}

std::uint64_t hashOf(const TermData &data) {
  std::uint64_t hash = mix(static_cast<std::uint64_t>(data.op), data.value);
  if (data.op == Op::Real)
    hash = mix(hash, std::bit_cast<std::uint64_t>(data.real));
  if (data.op == Op::Variable || data.op == Op::Wrap)
    hash = mix(mix(hash + llvm::xxh3_64bits(data.name), data.range.low), data.range.high);
  for (const Term &operand : data.operands)
    hash = mix(hash, operand->hash);
  for (const Int factor : data.factors)
    hash = mix(hash, factor);
  return hash;
}

} // namespace

Int floorDivide(Int dividend, Int divisor) {
  const bool roundedUp = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
  return dividend / divisor - (roundedUp ? 1 : 0);
}

Int greatestCommonDivisor(Int a, Int b) {
  return b == 0 ? std::max(a, -a) : greatestCommonDivisor(b, a % b);
}

std::string toString(Int value) {
  const std::uint64_t words[] = {static_cast<std::uint64_t>(value),
                                 static_cast<std::uint64_t>(value >> 64)};
  return llvm::toString(llvm::APInt(128, words), 10, /*Signed=*/true);
}

Interval Interval::ofInteger(unsigned bits, bool isSigned) {
  const Int count = Int(1) << bits;
  return isSigned ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

Term::Term(Int value) {
  // Small constants are most of the terms that are made.
  thread_local std::array<llvm::IntrusiveRefCntPtr<Shared>, 256> small;
  const bool isSmall = value >= 0 && value < Int(small.size());
  shared = isSmall && small[value] ? small[value]
                                   : Term({.value = value, .range = {value, value}}).shared;
  if (isSmall)
    small[value] = shared;
}

Term::Term(TermData data) : shared(new Shared) {
  data.hash = hashOf(data);
  data.size = 1;
  data.isKnown = data.op != Op::Unknown && data.op != Op::Loaded;
  data.isExact = data.isKnown && data.op != Op::Real && data.op != Op::Address;
  for (const Term &operand : data.operands) {
    data.size += operand->size;
    data.isKnown &= operand->isKnown;
    data.isExact &= operand->isExact;
  }
  if (data.size > largestTerm)
    *this = data.op >= Op::AtMostZero ? isNonZero(unknown(data.hash)) : unknown(data.hash);
  else
    shared->data = std::move(data);
}

Term real(double value) { return Term({.op = Op::Real, .real = value}); }

Term variable(const char *name, Int identity, Interval range) {
  if (range.low == range.high)
    return range.low;
  return Term({.op = Op::Variable, .value = identity, .name = name, .range = range});
}

Term unknown(Int identity, std::vector<Term> dependsOn) {
  return Term({.op = Op::Unknown, .value = identity, .operands = std::move(dependsOn)});
}

Term obscured(const Term &term) { return unknown(term->hash); }

Term fingerprint(std::vector<Term> terms) { return hashOf({.operands = std::move(terms)}); }

Term rebuild(const Term &term, std::vector<Term> operands) {
  switch (term->op) {
  case Op::Sum: {
    std::vector<Summand> summands;
    for (auto [factor, operand] : llvm::zip(term->factors, operands))
      summands.push_back({factor, operand});
    return sum(std::move(summands), term->value);
  }
  case Op::Product:
    return operands[0] * operands[1];
  case Op::Quotient:
    return quotient(operands[0], operands[1]);
  case Op::Remainder:
    return remainder(operands[0], operands[1]);
  case Op::PowerOfTwo:
    return powerOfTwo(operands[0]);
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
    return bitwise(term->op, operands[0], operands[1]);
  case Op::Wrap:
    return wrap(operands[0], term->range);
  case Op::Select:
    return select(operands[0], operands[1], operands[2]);
  case Op::AtMostZero:
    return atMost(operands[0], 0);
  case Op::IsZero:
    return equal(operands[0], 0);
  case Op::Not:
    return !operands[0];
  case Op::All:
    return allOf(operands);
  default: {
    TermData data = *term;
    data.operands = std::move(operands);
    return Term(std::move(data));
  }
  }
}

} // namespace flatten::checker

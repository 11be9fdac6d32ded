// Sizes and addresses as sums of products, so that two spellings of one value compare equal.
#pragma once

#include "analysis/Context.h"
#include "analysis/Offsets.h"

#include <map>

namespace flatten::analysis {

class Polynomial {
public:
  Polynomial() = default;
  explicit Polynomial(std::int64_t constant) { add({}, constant); }
  static Polynomial unknown(const Node *leaf, const Values &values);

  /// The same whenever it is spelled alike, so the caller must know that it does not change.
  static Polynomial named(const Node *leaf) { return {keyOf(leaf), {leaf}}; }

  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const { return *this + other * Polynomial(-1); }
  Polynomial operator*(const Polynomial &other) const;
  /// Rounded down, so the quotient is an unknown of its own.
  Polynomial operator/(std::int64_t divisor) const;
  bool operator==(const Polynomial &other) const { return terms == other.terms; }

  /// With each unknown replaced.
  Polynomial map(llvm::function_ref<Polynomial(const Node *leaf)> replacement) const;
  std::vector<const Node *> unknowns() const;

private:
  using Keys = std::vector<std::string>; ///< Sorted.
  struct Leaf {
    const Node *node = nullptr; ///< Or else a quotient.
    std::shared_ptr<const Polynomial> dividend;
    std::int64_t divisor = 1;
  };
  Polynomial(const std::string &key, Leaf leaf)
      : terms{{{key}, 1}}, leaves{{key, std::move(leaf)}} {}
  void add(const Keys &keys, std::int64_t coefficient);

  std::map<Keys, std::int64_t> terms;
  std::map<std::string, Leaf> leaves;
};

/// An integer, or a pointer in bytes. Locals that are set once and one-line functions are followed.
Polynomial polynomialOf(const Node *expression, const Values &values);
/// An integer in terms that hold in every build: macros and named constants stay unknowns, all of
/// them `named`.
Polynomial spelledPolynomialOf(const Node *expression, const Context &context);
Polynomial spelledPolynomialOf(const Sum &sum, const Context &context);
/// The callee's value in the terms of the caller.
Polynomial atCall(const Polynomial &value, const Node *call, const Values &values);
/// Every value that it can have in any call of the function, in terms that are fixed for the whole
/// run. Empty if there are no such terms.
std::optional<std::vector<Polynomial>> valuesInRun(const Polynomial &value, const Decl *function,
                                                   const Context &context);

} // namespace flatten::analysis

#include "analysis/Polynomial.h"

#include "analysis/Order.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace flatten::analysis {
namespace {

constexpr unsigned deepestExpansion = 8;
constexpr std::size_t mostTerms = 64;

/// Nothing changes it but the statements of its own function.
bool isDated(const Decl *variable, const Values &values) {
  return variable->type->kind != Type::Kind::Reference && !values.of(variable).escapes &&
         llvm::all_of(variable->uses, [&](const Node *use) {
           return accessOf(use) == Access::Read ||
                  (variable->function && use->function == variable->function);
         });
}

/// It reads only variables whose keys tell when they change.
bool isSteady(const Node *expression, const Values &values) {
  return isPure(expression) && !findIn(expression, [&](const Node *node) {
           if (node->constant || isUnevaluated(node))
             return false;
           return node->is(Kind::Ref) ? !isDated(node->decl, values)
                                      : node->is(Kind::Member) || node->is(Kind::Subscript) ||
                                            node->is(Operator::Dereference);
         });
}

Polynomial expand(const Node *node, const Values &values, unsigned depth) {
  if (node->constant)
    return Polynomial(*node->constant);
  const auto operand = [&](std::size_t index) { return expand((*node)[index], values, depth); };
  const auto isExact = [](const Node *part) {
    return part->type->element ||
           (part->type->kind == Type::Kind::Integer && part->type->size >= sizeof(int));
  };
  if (!isExact(node) || depth > deepestExpansion)
    return Polynomial::unknown(node, values);
  if (node->is(Kind::Cast) && isExact(node->operand()))
    return operand(0);
  if (node->is(Operator::AddressOf) && node->operand()->is(Kind::Subscript) &&
      node->operand()->base()->type->kind == Type::Kind::Pointer)
    return expand(node->operand()->base(), values, depth) +
           expand(node->operand()->index(), values, depth) *
               Polynomial(static_cast<std::int64_t>(node->type->element->size));
  if (node->is(Kind::Binary) && !node->rhs()->type->element) {
    const Polynomial unit(node->type->element ? static_cast<std::int64_t>(node->type->element->size)
                                              : 1);
    if (node->op == "+" || node->op == "-")
      return node->op == "+" ? operand(0) + operand(1) * unit : operand(0) - operand(1) * unit;
    if (node->op == "/" && node->rhs()->constant > 0)
      return operand(0) / *node->rhs()->constant;
    if (node->op == "*") {
      const Polynomial product = operand(0) * operand(1);
      return product.unknowns().size() > mostTerms ? Polynomial::unknown(node, values) : product;
    }
  }
  if (node->is(Kind::Ref) && node->decl->kind == Decl::Kind::Local &&
      !values.of(node->decl).isWritten)
    if (const Node *value = values.soleValue(node->decl); value && isSteady(value, values))
      return expand(value, values, depth + 1);
  if (const Node *result = node->is(Kind::Call) ? returnedExpression(node->decl) : nullptr;
      result && isSteady(result, values))
    return expand(result, values, depth + 1).map([&](const Node *leaf) {
      const Node *argument = leaf->is(Kind::Ref) ? argumentFor(node, leaf->decl) : nullptr;
      return argument ? expand(argument, values, depth + 1) : Polynomial::unknown(node, values);
    });
  return Polynomial::unknown(node, values);
}

/// A variable whose every store runs once, in the function that reads it. Its key tells which.
bool isFixedForRun(const Node *leaf, const Context &context) {
  if (!leaf->is(Kind::Ref) || leaf->decl->type->kind == Type::Kind::Reference ||
      context.values.of(leaf->decl).escapes)
    return false;
  const Node *declaration = context.values.declarationOf(leaf->decl);
  const bool existsOnce =
      leaf->decl->kind == Decl::Kind::Local
          ? declaration && runsOnce(declaration, context)
          : leaf->decl->kind == Decl::Kind::Global || leaf->decl->function == context.program.main;
  return existsOnce && llvm::all_of(leaf->decl->uses, [&](const Node *use) {
           return accessOf(use) == Access::Read ||
                  (use->function == leaf->function && runsOnce(use, context));
         });
}

bool collect(const Polynomial &value, const Decl *function, const Context &context, unsigned depth,
             std::vector<Polynomial> &found) {
  const auto isPassed = [&](const Node *leaf) {
    return leaf->is(Kind::Ref) && llvm::is_contained(function->parameters, leaf->decl) &&
           !function->uses.empty() && leaf->decl->type->kind != Type::Kind::Reference &&
           !context.values.of(leaf->decl).isWritten && !context.values.of(leaf->decl).isOpaque;
  };
  const std::vector<const Node *> unknowns = value.unknowns();
  if (depth > deepestExpansion || found.size() > mostTerms * mostTerms ||
      llvm::any_of(unknowns, [&](const Node *leaf) {
        return !isPassed(leaf) && !isFixedForRun(leaf, context);
      }))
    return false;
  if (llvm::none_of(unknowns, isPassed)) {
    found.push_back(value);
    return true;
  }
  return llvm::all_of(function->uses, [&](const Node *call) {
    return call->function &&
           collect(atCall(value, call, context.values), call->function, context, depth + 1, found);
  });
}

} // namespace

Polynomial Polynomial::unknown(const Node *leaf, const Values &values) {
  // What is read from memory or computed with an effect equals nothing else.
  const bool hasName = leaf->is(Kind::Ref) || leaf->is(Kind::Builtin);
  const std::string key =
      hasName ? values.datedKeyOf(leaf) : std::to_string(reinterpret_cast<std::uintptr_t>(leaf));
  return {key, {leaf}};
}

Polynomial Polynomial::operator/(std::int64_t divisor) const {
  if (unknowns().empty())
    return Polynomial(terms.empty() ? 0 : terms.begin()->second / divisor);
  std::string key;
  for (const auto &[keys, coefficient] : terms)
    key += std::to_string(coefficient) + "*" + llvm::join(keys, "*") + "+";
  return {"(" + key + ")/" + std::to_string(divisor),
          {nullptr, std::make_shared<Polynomial>(*this), divisor}};
}

void Polynomial::add(const Keys &keys, std::int64_t coefficient) {
  std::int64_t &sum = terms[keys];
  llvm::AddOverflow(sum, coefficient, sum);
  if (sum == 0)
    terms.erase(keys);
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial result = *this;
  result.leaves.insert(other.leaves.begin(), other.leaves.end());
  for (const auto &[keys, coefficient] : other.terms)
    result.add(keys, coefficient);
  return result;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial result = *this + other;
  result.terms.clear();
  for (const auto &[left, first] : terms)
    for (const auto &[right, second] : other.terms) {
      Keys keys;
      std::ranges::merge(left, right, std::back_inserter(keys));
      std::int64_t product = 0;
      llvm::MulOverflow(first, second, product);
      result.add(keys, product);
    }
  return result;
}

Polynomial Polynomial::map(llvm::function_ref<Polynomial(const Node *)> replacement) const {
  Polynomial result;
  for (const auto &[keys, coefficient] : terms) {
    Polynomial term(coefficient);
    for (const std::string &key : keys) {
      const Leaf &leaf = leaves.at(key);
      term = term *
             (leaf.node ? replacement(leaf.node) : leaf.dividend->map(replacement) / leaf.divisor);
    }
    result = result + term;
  }
  return result;
}

std::vector<const Node *> Polynomial::unknowns() const {
  std::vector<const Node *> result;
  for (const Keys &keys : llvm::make_first_range(terms))
    for (const std::string &key : keys) {
      const Leaf &leaf = leaves.at(key);
      llvm::append_range(result, leaf.node ? std::vector{leaf.node} : leaf.dividend->unknowns());
    }
  return result;
}

Polynomial polynomialOf(const Node *expression, const Values &values) {
  return expand(expression, values, 0);
}

Polynomial spelledPolynomialOf(const Node *expression, const Context &context) {
  const Node *node = withoutHarmlessCasts(expression);
  if (const std::optional<std::int64_t> number = spelledValue(node))
    return Polynomial(*number);
  if (node->type->kind != Type::Kind::Integer || node->type->size < sizeof(int))
    return Polynomial::named(node);
  const auto of = [&](const Node *part) { return spelledPolynomialOf(part, context); };
  if (node->is(Operator::Negate))
    return Polynomial() - of(node->operand());
  if (node->is(Operator::Add))
    return of(node->lhs()) + of(node->rhs());
  if (node->is(Operator::Subtract) && !node->lhs()->type->element)
    return of(node->lhs()) - of(node->rhs());
  if (node->is(Operator::Multiply)) {
    const Polynomial product = of(node->lhs()) * of(node->rhs());
    return product.unknowns().size() > mostTerms ? Polynomial::named(node) : product;
  }
  // `int plane = ny * nz;`
  const Decl *local =
      node->is(Kind::Ref) && node->decl->kind == Decl::Kind::Local ? node->decl : nullptr;
  const Node *value = local && !local->isStaticLocal ? context.values.soleValue(local) : nullptr;
  const bool standsForValue = value && value->is(Kind::Binary) && !isNarrowed(value) &&
                              !mentions(value, local) && value->function == node->function &&
                              context.flow.dominates(value->parent, node) &&
                              context.effects.isSteady(value, value->parent, node);
  return standsForValue ? of(value) : Polynomial::named(node);
}

Polynomial spelledPolynomialOf(const Sum &sum, const Context &context) {
  Polynomial result;
  for (const Term &term : sum) {
    Polynomial product(term.times);
    for (const Node *factor : term.factors)
      product = product * spelledPolynomialOf(factor, context);
    result = result + product;
  }
  return result;
}

Polynomial atCall(const Polynomial &value, const Node *call, const Values &values) {
  return value.map([&](const Node *leaf) {
    const Node *argument = leaf->is(Kind::Ref) && !values.of(leaf->decl).isWritten
                               ? argumentFor(call, leaf->decl)
                               : nullptr;
    return argument ? polynomialOf(argument, values) : Polynomial::unknown(leaf, values);
  });
}

std::optional<std::vector<Polynomial>> valuesInRun(const Polynomial &value, const Decl *function,
                                                   const Context &context) {
  std::vector<Polynomial> found;
  return collect(value, function, context, 0, found) ? std::optional(found) : std::nullopt;
}

} // namespace flatten::analysis

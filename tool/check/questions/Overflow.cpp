// Does an index or a size pass through 32 bits that cannot hold it?
#include "check/questions/Explanation.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

constexpr const char *name = "index-overflow";

struct Overflow {
  const Origin *origin;
  Witness witness;
  std::string message;
};

/// The first overflow behind the value whose true result would have been at most `useful`.
std::optional<Overflow> findOverflow(Inquiry &inquiry, const Value &value, const Term &when,
                                     const Term &useful) {
  for (const Origin *origin : overflowsIn(value)) {
    const Term &exact = origin->result;
    const Interval range = rangeOf(origin->narrowType);
    // A guard that sees the wrapped value was meant to see the true one.
    const Term meant = exact.constant() ? when : substitute(when, {{wrap(exact, range), exact}});
    if (const auto witness =
            inquiry.ask(origin->node, meant && below(range.high, exact) && atMost(exact, useful)))
      return Overflow{origin, *witness,
                      llvm::formatv("{0} does not fit in '{1}' and becomes {2}", (*witness)(exact),
                                    origin->narrowType->name, (*witness)(wrap(exact, range)))};
  }
  return std::nullopt;
}

Explanation explain(Inquiry &inquiry, const Overflow &overflow, const std::string &context) {
  const Node *node = overflow.origin->node;
  Explanation explanation(inquiry, overflow.witness, name, node, context + overflow.message);
  // A wider product helps only if it is not put into a narrow variable at once.
  const Node *top = node;
  while (top->parent && top->parent->is(Kind::Binary))
    top = top->parent;
  const bool staysWide = (top->converted && top->converted->size == 8) ||
                         (top->parent && top->parent->is(Kind::Subscript));
  if (node->is(Operator::Multiply) && node->type->size == 4 && staysWide) {
    const Node *first = node;
    while (first->is(Operator::Multiply))
      first = (*first)[0];
    explanation.suggest(first, "(size_t)" + asOperand(first));
  }
  return explanation;
}

} // namespace

void checkOverflow(Inquiry &inquiry, const Allocation &allocation) {
  // With assumed inputs it would only show that the program has limits.
  if (!inquiry.trace.inputs.empty())
    return;
  const Object &object = *allocation.object;
  const auto overflow = findOverflow(inquiry, object.size, allocation.when, INT64_MAX);
  if (overflow && inquiry.isNews(name, overflow->origin->node, nullptr, &object))
    explain(inquiry, *overflow, "in the size of an allocation, ")
        .allocation({.object = &object, .size = object.size.term})
        .report(nullptr, &object);
}

void checkOverflow(Inquiry &inquiry, const Transfer &transfer) {
  for (const Value &value : {transfer.address, transfer.width}) {
    const auto overflow = findOverflow(inquiry, value, transfer.when, transfer.target.size);
    if (overflow &&
        inquiry.isNews(name, overflow->origin->node, transfer.node, transfer.target.object))
      explain(inquiry, *overflow, "in an argument of " + calleeOf(transfer) + ", ")
          .note(transfer.node->location, "the result is used here")
          .report(transfer);
  }
}

void checkOverflow(Inquiry &inquiry, const Launch &launch, const Access &access) {
  if (access.target.size->range.high <= INT32_MAX || !access.target.size->isExact)
    return;
  const auto overflow = findOverflow(inquiry, access.address, access.when, access.target.size);
  if (overflow && inquiry.isNews(name, overflow->origin->node, launch.node, access.target.object))
    explain(inquiry, *overflow, "in " + threadOf(launch, *launch.run, overflow->witness) + ", ")
        .note(access.node->location, "the result is used here")
        .report(launch, access);
}

} // namespace flatten::checker

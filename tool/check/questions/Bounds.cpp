// Does an access or a transfer leave its object?
#include "check/questions/Explanation.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

constexpr const char *name = "out-of-bounds";

/// Ranges settle most accesses without the solver.
Term violates(const Term &when, const Term &bound) { return when && !simplifyWhere(when, bound); }

Doubt doubtAbout(const Target &target) {
  return target.size->isExact ? Doubt::Data : Doubt::UnknownSize;
}

std::string arrayOf(const Node *subscript) {
  const Node *base = subscript->base();
  const bool isView = base->type->kind != Type::Kind::Array;
  return isView ? "a row of '" + asOperand(base->object()) + "'" : "'" + asOperand(base) + "'";
}

/// `i <= n`, if making it strict would mend the access.
const Node *guardOffByOne(Inquiry &inquiry, const Access &access, const Term &fault) {
  for (const auto &[node, condition] : access.guards)
    if (node->is(Operator::LessOrEqual) && condition.is(Op::AtMostZero) &&
        inquiry.solver.isImpossible(fault && below(condition[0], 0)))
      return node;
  return nullptr;
}

void report(Inquiry &inquiry, const Launch &launch, const Access &access, const Term &fault,
            const Witness &witness, const std::string &problem) {
  Explanation explanation(inquiry, witness, name, access.node,
                          llvm::formatv("{0} {1} {2}", threadOf(launch, *launch.run, witness),
                                        verbOf(access), problem));
  const Node *guard = guardOffByOne(inquiry, access, fault);
  if (guard && (*guard)[0]->range && (*guard)[1]->range)
    explanation.suggest(guard,
                        llvm::formatv("{0} < {1}", asOperand((*guard)[0]), asOperand((*guard)[1])));
  explanation.report(launch, access);
}

std::string extentOf(const Access &access, const Witness &witness) {
  const Int size = witness(access.target.size);
  if (const auto &shape = access.target.object->pitched)
    return llvm::formatv("{0} rows", shape->rows());
  return access.node->is(Kind::Member) || size % access.bytes() != 0
             ? llvm::formatv("{0} bytes", size).str()
             : llvm::formatv("{0} element{1}", size / access.bytes(),
                             size == access.bytes() ? "" : "s")
                   .str();
}

} // namespace

void checkBounds(Inquiry &inquiry, const Launch &launch, const Access &access) {
  if (!inquiry.isNews(name, access.node, launch.node, access.target.object))
    return;
  for (const auto &[node, index, count] : access.subscripts) {
    const Term fault = violates(access.when, atMost(0, index) && below(index, count));
    if (const auto witness = inquiry.ask(access.node, fault))
      return report(inquiry, launch, access, fault, *witness,
                    llvm::formatv("index {0} of {1}, which has {2} elements", (*witness)(index),
                                  arrayOf(node), count));
  }
  const Term fault = violates(access.when, isInBounds(access.target, access.bytes()));
  const auto witness = inquiry.ask(access.node, fault, doubtAbout(access.target));
  if (!witness)
    return;
  if (access.type->kind == Type::Kind::Other && access.node->is(Kind::Call)) {
    const Int first = (*witness)(access.target.offset);
    return report(inquiry, launch, access, fault, *witness,
                  llvm::formatv("bytes {0} to {1} of '{2}', which has {3} bytes", first,
                                first + access.bytes() - 1, nameOf(*access.target.object, &launch),
                                (*witness)(access.target.size)));
  }
  const std::string element = elementOf(launch, access, *witness);
  report(inquiry, launch, access, fault, *witness,
         (*witness)(access.target.offset) < 0
             ? element + ", before its start"
             : element + ", but it has only " + extentOf(access, *witness));
}

void checkBounds(Inquiry &inquiry, const Transfer &transfer) {
  const Target &target = transfer.target;
  const Term movesBytes = below(0, transfer.width.term) && below(0, transfer.height.term) &&
                          below(0, transfer.depth.term);
  if (!inquiry.isNews(name, transfer.node, transfer.node, target.object))
    return;
  const auto witness = inquiry.ask(
      transfer.node, violates(transfer.when && movesBytes, isInBounds(target, transfer.span())),
      doubtAbout(target));
  if (!witness || !target.size->isExact || !transfer.span()->isExact)
    return;
  const Int first = (*witness)(target.offset);
  Explanation(inquiry, *witness, name, transfer.node,
              llvm::formatv("{0} {1} bytes {2} to {3} of its {4}, which has {5} bytes",
                            calleeOf(transfer), transfer.writes ? "writes" : "reads", first,
                            first + (*witness)(transfer.span()) - 1,
                            transfer.writes ? "destination" : "source", (*witness)(target.size)))
      .report(transfer);
}

} // namespace flatten::checker

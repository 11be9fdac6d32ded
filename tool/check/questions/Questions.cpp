#include "check/questions/Questions.h"

#include "check/execute/Limits.h"

namespace flatten::checker {

std::optional<Witness> Inquiry::ask(const Node *node, const Term &fault, Doubt ifInexact) {
  Answer answer = solver.solve(fault);
  if (!answer.witness && !answer.isImpossible)
    undecided.emplace(node, fault->isExact ? Doubt::TooHard : ifInexact);
  return std::move(answer.witness);
}

bool Inquiry::isNews(std::string_view name, const Node *node, const Node *subject,
                     const Object *object) const {
  const Range where = node->location;
  if (!where || linesWithFindings.contains({where.file, where.line()}))
    return false;
  const auto first = firstKinds.find({subject, object});
  return first == firstKinds.end() || first->second == name;
}

void Inquiry::add(Finding finding) {
  if (const Range where = finding.diagnostic.where)
    linesWithFindings.emplace(where.file, where.line());
  firstKinds.try_emplace({finding.subject, finding.object}, finding.diagnostic.name);
  findings.push_back(std::move(finding));
}

Term isInBounds(const Target &target, const Term &bytes) {
  return atMost(0, target.offset) && atMost(target.offset + bytes, target.size);
}

const Origin *truncationIn(const Value &size) {
  const Origin *division = nullptr;
  forEachOrigin(size, [&](const Origin &origin) {
    const Term &result = origin.result;
    if (result.is(Op::Real) ? result->real != static_cast<double>(size.term->value)
                            : result != size.term)
      return false;
    if (!origin.isOperator("/") && !origin.isOperator(">>"))
      return true;
    const std::optional<Int> dividend = origin.left.term.constant();
    if (dividend && origin.right.term.constant() > 0 &&
        *dividend != size.term->value * divisorOf(origin))
      division = &origin;
    return false;
  });
  return division;
}

Int divisorOf(const Origin &division) {
  return (division.isOperator("/") ? division.right.term : powerOfTwo(division.right.term))->value;
}

Term allEqual(llvm::ArrayRef<Term> terms, const Substitution &twins) {
  Term same = 1;
  for (const Term &term : terms)
    same = same && equal(term, substitute(term, twins));
  return same;
}

Term warpOf(const Launch &launch, const Axes &thread) {
  return quotient(thread[0] + launch.block[0].term * (thread[1] + launch.block[1].term * thread[2]),
                  limits::warpSize);
}

Substitution twinsOf(llvm::ArrayRef<Term> variables) {
  Substitution twins;
  for (const Term &original : variables)
    if (original.is(Op::Variable))
      twins[original] = variable("twin", original->hash, original->range);
  return twins;
}

} // namespace flatten::checker

#include "analysis/Scratch.h"

namespace flatten::analysis {
namespace {

bool allocates(const Node *call) {
  return calls(call, {"cudaMalloc"}) ||
         (calls(call, {"cudaMallocManaged"}) && call->argument(2)->isImplicit);
}

const Decl *bufferOf(const Node *call) {
  if (!allocates(call) && !calls(call, {"cudaFree"}))
    return nullptr;
  const Node *given = withoutCasts(call->argument(0));
  if (allocates(call) && !given->is(Operator::AddressOf))
    return nullptr;
  const Node *name = allocates(call) ? given->operand() : given;
  return name->is(Kind::Ref) ? name->decl : nullptr;
}

} // namespace

std::vector<const Node *> scratchCallsWith(const Node *call, const Context &context) {
  const Decl *buffer = bufferOf(call);
  if (!buffer || buffer->kind != Decl::Kind::Local || buffer->isStaticLocal ||
      buffer->type->kind != Type::Kind::Pointer)
    return {};
  const Node *declaration = context.flow.declarationOf(buffer);
  if (!declaration || context.values.rangeForOf(buffer) ||
      (declaration->value() && !declaration->value()->is(Kind::Null)))
    return {};
  // The allocation would store into memory that a kernel may be reading.
  if (context.pointsTo.hasEscaped(context.pointsTo.cellsOf(buffer)))
    return {};

  std::vector<const Node *> found;
  for (const Node *use : buffer->uses) {
    const Node *user = consumerOf(use);
    if (use->function != buffer->function)
      return {};
    if (bufferOf(user) == buffer)
      found.push_back(user);
    // `std::swap(buffer, other)`
    else if (accessOf(use) != Access::Read &&
             !(user->is(Operator::Store) && user->rhs()->is(Kind::Null)))
      return {};
  }
  const bool isPaired = llvm::any_of(found, allocates) && !llvm::all_of(found, allocates);
  return isPaired ? found : std::vector<const Node *>();
}

} // namespace flatten::analysis

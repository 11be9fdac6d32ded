#include "optimize/Mapping.h"

#include "analysis/Lanes.h"
#include "analysis/Loops.h"
#include "analysis/Threads.h"

namespace flatten::optimize {
namespace {

using namespace analysis;

constexpr std::array<std::string_view, 3> axisNames{"x", "y", "z"};

std::string builtin(std::string_view name, int axis) {
  return std::string(name) + "." + std::string(axisNames[axis]);
}

/// Whether the kernel uses the axis in no other way than `blockIdx.x * blockDim.x + threadIdx.x`.
bool isOnlyCoordinate(int axis, const Decl *kernel) {
  std::map<std::string, int> uses;
  int products = 0;
  walk(kernel->body, [&](const Node *node) {
    if (node->is(Kind::Builtin))
      ++uses[node->op];
    const auto isOperand = [&](std::string_view name) {
      return llvm::any_of(node->children, [&](const Node *operand) {
        return operand->is(Kind::Builtin, builtin(name, axis));
      });
    };
    if (node->is(Operator::Multiply) && isOperand("blockIdx") && isOperand("blockDim"))
      ++products;
  });
  const auto isUsed = [&](std::string_view name, int times) {
    return uses[builtin(name, axis)] == times;
  };
  return isUsed("threadIdx", products) && isUsed("blockIdx", products) &&
         isUsed("blockDim", products) && isUsed("gridDim", 0);
}

double weightAlong(const std::string &place, const Decl *kernel, const Context &context) {
  constexpr double tripsPerLoop = 8;
  Lanes lanes(context.values, place);
  double total = 0;
  findInReach(kernel, context, [&](const Node *node) {
    if (!node->is(Kind::Subscript) || !lanes.follows(node->index()))
      return false;
    double weight = 1;
    for (const Node *loop = enclosingLoop(node); loop; loop = enclosingLoop(loop))
      weight *= tripsPerLoop;
    total += weight;
    return false;
  });
  return total;
}

} // namespace

std::optional<Mapping> chooseMapping(const Decl *kernel, const Context &context) {
  const auto uses = [&](const std::string &place) {
    return findIn(kernel->body, [&](const Node *node) {
             return node->is(Kind::Builtin) && node->op.starts_with(place);
           }) != nullptr;
  };
  // `kernel<<<dim3(n, m), 1>>>` takes a block for each point.
  const std::string_view place = uses("threadIdx") ? "threadIdx" : "blockIdx";
  std::vector<int> axes;
  for (int axis = 0; axis < std::ssize(axisNames); ++axis) {
    if (place == "threadIdx" && !isOnlyCoordinate(axis, kernel))
      return std::nullopt;
    if (uses(builtin(place, axis)))
      axes.push_back(axis);
  }
  // Other blocks gain nothing for threads that stand in one line.
  if (axes.size() < (place == "threadIdx" ? 2 : 1))
    return std::nullopt;
  const int lanes = std::ranges::max(
      axes, {}, [&](int axis) { return weightAlong(builtin(place, axis), kernel, context); });
  llvm::erase(axes, lanes);
  if (axes.empty())
    return Mapping{lanes, lanes == 0 ? 1 : 0, false};
  // In `a[x][y][z]` the next row is along y, as it is in `a[z][y][x]`.
  return Mapping{lanes, llvm::is_contained(axes, 1) ? 1 : axes.front(), true};
}

bool hasLongLoop(const Decl *kernel, const Context &context) {
  constexpr std::int64_t shortLoop = 8;
  return findInReach(kernel, context, [&](const Node *node) {
    if (!isLoop(node))
      return false;
    const std::optional<CountedLoop> counted = asCountedLoop(node, context);
    const Node *end = counted ? counted->end.node : nullptr;
    return !end || !end->constant || *end->constant > shortLoop;
  });
}

bool isLight(const Decl *kernel, bool knowsStrides, const Context &context) {
  constexpr int fewAccesses = 10;
  int accesses = 0;
  const Node *heavy = findInReach(kernel, context, [&](const Node *node) {
    accesses += node->is(Kind::Subscript) ? 1 : 0;
    return hasRole(node, Role::Atomic) || (isLoop(node) && !knowsStrides);
  });
  return !heavy && !hasLongLoop(kernel, context) && (knowsStrides || accesses <= fewAccesses);
}

} // namespace flatten::optimize

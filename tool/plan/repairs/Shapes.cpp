#include "plan/repairs/Shapes.h"

#include "analysis/Levels.h"
#include "facts/Tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <numeric>

namespace flatten::plan {
namespace {

bool isNameableAt(const Node *expression, const Node *at, const Context &context) {
  const Values &values = context.values;
  return expression->range && isPure(expression) && !findIn(expression, [&](const Node *node) {
           if (!node->is(Kind::Ref))
             return node->is(Kind::Subscript) ||
                    (node->is(Kind::Member) && values.of(node->decl).values.size() > 1);
           const Decl *variable = node->decl;
           if (variable->kind == Decl::Kind::Global)
             return !node->constant && !values.soleValue(variable);
           const bool isInScope = variable->function == at->function &&
                                  (variable->kind == Decl::Kind::Parameter ||
                                   (context.flow.dominates(values.declarationOf(variable), at) &&
                                    isWithin(at, values.declarationOf(variable)->parent->parent)));
           return !isInScope || llvm::any_of(variable->uses, [&](const Node *use) {
             // What is read from the user once, ahead of both places, has one value at both.
             return accessOf(use) != Access::Read &&
                    (values.of(variable).escapes || !context.flow.alwaysPrecedes(use, at) ||
                     !context.flow.alwaysPrecedes(use, expression));
           });
         });
}

std::optional<Extent> nameAt(Extent extent, const Node *call, const Node *at,
                             const Context &context) {
  const Values &values = context.values;
  if (!extent.node || extent.atMost || extent.isSizeOfNode)
    return std::nullopt;
  const Decl *named = namedBy(extent.node);
  if (call && named && named->kind == Decl::Kind::Parameter && named->function == call->decl &&
      !values.of(named).isWritten)
    extent.node = argumentFor(call, named);
  if (isNameableAt(extent.node, at, context))
    return extent;
  const auto known = values.exact(extent.node);
  return known && *known < INT32_MAX
             ? std::optional(Extent{nullptr, static_cast<int>(*known) + extent.plus})
             : std::nullopt;
}

std::optional<Shape> shapeOfBlock(const Block &block, const Node *call, const Node *at,
                                  const Context &context) {
  if (block.width.inBytes || block.width.variesWith || block.width.factors.size() != 1 ||
      !block.target.subscripts.empty())
    return std::nullopt;
  Shape shape;
  for (const CountedLoop &loop : block.nest.loops)
    shape.push_back(loop.end);
  shape.push_back({block.width.factors.front()});
  for (Extent &extent : shape) {
    const std::optional<Extent> named = nameAt(extent, call, at, context);
    if (!named)
      return std::nullopt;
    extent = *named;
  }
  return shape;
}

/// The call that gives the variable its rows: `a = make(n, m)` or `make(&a, n, m)`.
const Node *makerOf(const Decl *variable, const Decl *function, const Values &values) {
  for (const Node *value : values.of(variable).values)
    if (withoutCasts(value)->decl == function)
      return withoutCasts(value);
  for (const Node *use : variable->uses) {
    const Node *argument = use->parent->is(Operator::AddressOf) ? use->parent : use;
    if (parameterFor(argument) && argument->parent->decl == function)
      return argument->parent;
  }
  return nullptr;
}

/// `a[N][M]`: the repair then follows a change of N or M.
void nameBounds(Shape &shape, const Decl *array, const Node *at, const Program &program) {
  Range token = array && !array->declarators.empty() && array->kind != Decl::Kind::Parameter
                    ? array->declarators.back().name
                    : Range();
  for (Extent &extent : shape) {
    if (!token || token.file != at->location.file || spelling(tokenAfter(token)) != "[")
      return;
    const Range bound = tokenAfter(tokenAfter(token));
    token = tokenAfter(bound);
    const auto macro = program.macros.find(bound.text());
    if (spelling(token) != "]")
      return;
    const auto isPlainNumber = [&](const std::vector<Range> &definition) {
      return definition.size() == 2 && llvm::isDigit(definition[1].text().front()) &&
             (definition[0].file != bound.file || definition[0].begin < at->location.begin);
    };
    if (macro != program.macros.end() && macro->second.definitions.size() == 1 &&
        isPlainNumber(macro->second.definitions[0]))
      extent.macro = bound;
  }
}

/// For `float plate[ROWS][COLS]` as a parameter, an array of the one type that callers pass.
const Node *passedArray(const Node *array, const Values &values, unsigned callsLeft = 4) {
  const Decl *parameter = namedBy(array);
  if (!parameter || parameter->kind != Decl::Kind::Parameter || isArray(array->type) || !callsLeft)
    return array;
  const Values::Definitions &passed = values.of(parameter);
  if (passed.isOpaque || passed.isWritten || passed.values.empty())
    return array;
  const Node *first = passedArray(passed.values.front(), values, callsLeft - 1);
  return llvm::all_of(llvm::drop_begin(passed.values),
                      [&](const Node *other) {
                        return passedArray(other, values, callsLeft - 1)->type->name ==
                               first->type->name;
                      })
             ? first
             : array;
}

Size bytesIn(const Block &block, const Values &values) {
  Size bytes = values.size(block.width.factors) * Size{static_cast<std::int64_t>(block.unit())};
  for (const CountedLoop &loop : block.nest.loops)
    bytes = bytes * sizeOf(loop.end, values);
  return bytes;
}

const Node *withoutOffset(const Node *node) {
  node = withoutCasts(node);
  while ((node->is(Operator::Add) || node->is(Operator::Subtract)) && node->rhs()->constant)
    node = withoutCasts(node->lhs());
  return node;
}

/// Whether a kernel compares its subscript at that position with the extent.
bool boundsSubscript(const Reading &reading, std::size_t position, const Node *extent,
                     const Values &values) {
  const Size wanted = values.size({extent});
  const auto isExtent = [&](const Node *bound) {
    const Decl *named = namedBy(bound);
    const auto matches = [&](const Node *value) { return values.size({value}) == wanted; };
    return matches(bound) || (named && named->kind == Decl::Kind::Parameter &&
                              llvm::any_of(values.of(named).values, matches));
  };
  return llvm::any_of(reading.usage.accesses, [&](const ElementAccess &access) {
    const auto &subscripts = access.place.subscripts;
    const Decl *index = subscripts.size() == reading.rank && subscripts[position]
                            ? namedBy(withoutOffset(subscripts[position]))
                            : nullptr;
    return index && runsOnDevice(access.node->function) &&
           llvm::any_of(index->uses, [&](const Node *use) {
             const Node *test = use->parent;
             return test->isAny(Operator::Less, Operator::LessOrEqual, Operator::Greater,
                                Operator::GreaterOrEqual) &&
                    isExtent(withoutOffset(test->lhs() == use ? test->rhs() : test->lhs()));
           });
  });
}

} // namespace

std::optional<Shape> shapeOfHostArray(const Node *array, const FamilyPlan *host, const Node *at,
                                      const Context &context) {
  const Values &values = context.values;
  while (array->is(Operator::AddressOf) ||
         (array->is(Kind::Subscript) && array->index()->constant == 0))
    array = array->is(Kind::Subscript) ? array->base() : array->operand();
  if (!host) {
    array = passedArray(array, values);
    Shape shape;
    for (const Type *type = array->type; isArray(type) && type->count; type = type->element)
      shape.push_back({nullptr, static_cast<int>(*type->count)});
    nameBounds(shape, namedBy(array), at, context.program);
    return shape.size() > 1 ? std::optional(shape) : std::nullopt;
  }
  const Decl *variable = namedBy(array);
  while (variable && variable->kind == Decl::Kind::Parameter &&
         values.of(variable).values.size() == 1)
    variable = namedBy(values.of(variable).values.front());
  // After a swap the variable may hold any of them.
  if (variable && values.of(variable).values.size() > 1 &&
      llvm::any_of(host->blocks, [&](const Block &block) {
        return bytesIn(block, values) != bytesIn(host->blocks.front(), values);
      }))
    return std::nullopt;
  for (const Block &block : host->blocks) {
    const Node *call =
        variable ? makerOf(variable, block.operation.node->function, values) : nullptr;
    if (call || (variable && block.target.variable() == variable) || host->blocks.size() == 1)
      return shapeOfBlock(block, call, at, context);
  }
  return std::nullopt;
}

std::vector<Shape> shapesOfSize(const Product &bytes, const Reading &reading, const Node *at,
                                const Context &context) {
  const Values &values = context.values;
  Product factors = values.expanded(bytes);
  llvm::erase_if(factors, [](const Node *factor) { return factor->is(Kind::SizeOf); });
  if (factors.size() != reading.rank)
    return {};
  std::vector<std::size_t> order(factors.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Shape> best;
  std::vector<std::vector<Size>> seen;
  int bestVotes = -1;
  do {
    Shape shape;
    std::vector<Size> sizes;
    int votes = 0;
    for (auto [position, factor] : llvm::enumerate(order)) {
      const std::optional<Extent> extent = nameAt({factors[factor]}, nullptr, at, context);
      if (!extent)
        return {};
      shape.push_back(*extent);
      sizes.push_back(values.size({factors[factor]}));
      votes += static_cast<int>(boundsSubscript(reading, position, factors[factor], values));
    }
    if (llvm::is_contained(seen, sizes) || votes < bestVotes)
      continue;
    seen.push_back(sizes);
    if (std::exchange(bestVotes, votes) < votes)
      best.clear();
    best.push_back(shape);
  } while (std::ranges::next_permutation(order).found);
  return best;
}

Size bytesOf(const Shape &shape, const Type *element, const Values &values) {
  Size bytes{static_cast<std::int64_t>(element->size)};
  for (const Extent &extent : shape)
    bytes = bytes * sizeOf(extent, values);
  return bytes;
}

std::string describe(const Shape &shape) {
  const auto describeOne = [](const Extent &extent) {
    if (!extent.node)
      return std::to_string(extent.plus);
    std::string text(extent.node->location.text());
    if (extent.plus)
      text += " + " + std::to_string(extent.plus);
    const bool isSum = extent.plus || (extent.node->isAny(Operator::Add, Operator::Subtract) &&
                                       !extent.node->inMacro);
    return isSum ? "(" + text + ")" : text;
  };
  return llvm::join(llvm::map_range(shape, describeOne), " x ");
}

} // namespace flatten::plan

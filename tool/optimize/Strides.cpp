#include "optimize/Strides.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace flatten::optimize {
namespace {

using namespace analysis;

bool isAllocation(const Node *call) {
  return calls(call, {"flatten_rt::device_alloc", "flatten_rt::managed_alloc"});
}

/// The calls that may have made the view that a variable holds.
class Makers {
public:
  Makers(const Decl *view, const Values &values) : values(values) { follow(view); }

  llvm::SetVector<const Node *> found;

private:
  void follow(const Decl *variable) {
    if (!variable || variable->isLibrary || !seen.insert(variable).second)
      return;
    for (const Node *value : values.of(variable).values)
      follow(value);
    if (variable->kind == Decl::Kind::Function)
      return;
    for (const Node *use : variable->uses) {
      const Node *given = use->parent->is(Operator::AddressOf) ? use->parent : use;
      const Node *user = given->parent;
      if (isAllocation(user))
        found.insert(user);
      // `*out = rows;`
      else if (user->is(Operator::Dereference) && accessOf(user) == Access::Assign)
        follow(user->parent->rhs());
      // `allocate(&a, n, m)`
      else if (user->is(Kind::Call) && accessOf(use) == Access::Escape)
        followCallee(parameterFor(given));
    }
  }

  /// Only into the helper: its other callers have other arrays.
  void followCallee(const Decl *parameter) {
    if (!parameter || parameter->isLibrary || !seen.insert(parameter).second)
      return;
    for (const Node *use : parameter->uses)
      if (isAllocation(consumerOf(use)))
        found.insert(consumerOf(use));
  }

  void follow(const Node *value) {
    value = withoutCasts(value);
    if (calls(value, {"flatten_rt::view", "flatten_rt::transposed_view"}))
      found.insert(value);
    else if (value->isAny(Kind::Ref, Kind::Member, Kind::Call))
      follow(value->decl);
    else if (value->isAny(Kind::Construct, Operator::Dereference, Operator::AddressOf) &&
             !value->children.empty())
      follow(value->children.front());
  }

  const Values &values;
  llvm::SmallPtrSet<const Decl *, 8> seen;
};

/// The dimension that `Transposed<T, Rank, Inner>` stores innermost.
std::optional<std::size_t> innerOf(const Type *view) {
  const llvm::StringRef name = view->name;
  std::size_t inner = 0;
  if (!name.contains("Transposed<") || name.rsplit(',').second.trim(" >").getAsInteger(10, inner))
    return std::nullopt;
  return inner;
}

/// Empty if the extent differs from one call of its function to the next.
std::string keyOfExtent(const Node *extent, const Values &values) {
  const auto varies = [&](const Node *node) {
    if (!node->is(Kind::Ref) || node->decl->kind != Decl::Kind::Parameter)
      return false;
    const auto keyOfValue = [](const Node *value) { return keyOf(value); };
    return !llvm::all_equal(llvm::map_range(values.of(node->decl).values, keyOfValue));
  };
  return findIn(extent, varies) ? "" : keyOf(extent);
}

Strides stridesFrom(const Node *maker, const Type *view, const Values &values) {
  std::vector<const Node *> extents(maker->children.begin() + 1, maker->children.end());
  if (const auto inner = innerOf(view); inner && *inner < extents.size())
    std::rotate(extents.begin() + *inner, extents.begin() + *inner + 1, extents.end());
  const std::uint64_t elementSize = view->arguments.front()->size;
  const bool givesStrides = calls(maker, {"flatten_rt::view"});
  const llvm::StringRef text = maker->location.text();
  if (elementSize == 0 || text.contains("aligned") ||
      (givesStrides && isViewType(maker->argument(0)->type)))
    return {};

  Strides result{.key = maker->decl->name + (text.contains("dense") ? " dense " : " ") +
                        std::to_string(elementSize)};
  std::vector<std::int64_t> numbers;
  for (const Node *extent : extents) {
    const bool inBytes = calls(extent, {"flatten_rt::bytes"});
    const bool isCount = calls(extent, {"flatten_rt::rows_from"});
    const Node *size = inBytes || isCount ? extent->children.back() : extent;
    if (const std::optional<std::int64_t> number = values.exact(size))
      numbers.push_back(inBytes ? static_cast<std::int64_t>(llvm::divideCeil(*number, elementSize))
                                : *number);
    const std::string key = keyOfExtent(size, values);
    result.key = key.empty() || result.key.empty() ? "" : result.key + " " + key;
  }
  if (numbers.size() != extents.size() || llvm::any_of(numbers, [](auto n) { return n <= 0; }))
    return result;
  result.key.clear();
  if (givesStrides) {
    for (const std::int64_t stride : numbers)
      result.constants.push_back(std::to_string(stride));
    return result;
  }

  std::string stride = std::to_string(numbers.back()) + "LL";
  if (isAllocation(maker) && !text.contains("dense")) {
    std::uint64_t rows = 1;
    for (const std::int64_t count : llvm::drop_end(numbers))
      rows *= count;
    stride = llvm::formatv(
        "flatten_rt::detail::padded_pitch(flatten_rt::detail::Space::{0}, {1}, {2}, {3})",
        calls(maker, {"flatten_rt::managed_alloc"}) ? "managed" : "device", elementSize, rows,
        numbers.back());
  }
  for (const std::int64_t count : llvm::reverse(llvm::drop_end(numbers))) {
    result.constants.insert(result.constants.begin(), stride);
    stride += " * " + std::to_string(count);
  }
  return result;
}

} // namespace

Strides guessStrides(const Decl *view, const Values &values) {
  std::vector<Strides> guesses;
  for (const Node *maker : Makers(view, values).found)
    guesses.push_back(stridesFrom(maker, view->type, values));
  return !guesses.empty() && llvm::all_equal(guesses) ? guesses.front() : Strides();
}

} // namespace flatten::optimize

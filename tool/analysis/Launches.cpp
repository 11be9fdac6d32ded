#include "analysis/Launches.h"

#include "analysis/Visibility.h"
#include "facts/Tokens.h"

namespace flatten::analysis {
namespace {

constexpr unsigned longestChain = 8;

LaunchSize anySize() { return {.most = LaunchSize::unknown}; }

LaunchSize either(const std::optional<LaunchSize> &first, const LaunchSize &second) {
  if (!first)
    return second;
  LaunchSize result{std::max(first->most, second.most), first->isNamed || second.isNamed};
  if (first->text == second.text)
    result.text = second.text;
  else if (!result.isNamed && !first->text.empty() && !second.text.empty())
    result.text = std::to_string(result.most);
  return result;
}

LaunchSize product(const LaunchSize &first, const LaunchSize &second) {
  if (first.text == "1" || second.text == "1")
    return first.text == "1" ? second : first;
  LaunchSize result{std::min(first.most * second.most, LaunchSize::unknown),
                    first.isNamed || second.isNamed};
  if (!first.text.empty() && !second.text.empty())
    result.text = result.isNamed ? first.text + " * " + second.text : std::to_string(result.most);
  return result;
}

/// Follows the number or the dim3 that a launch is given back to its constants.
class SizeReader {
public:
  SizeReader(const Decl *kernel, const Context &context) : kernel(kernel), context(context) {}

  LaunchSize read(const Node *size, unsigned hops = longestChain) const {
    size = withoutCasts(size);
    if (hops == 0 || !size->type)
      return anySize();
    if (size->type->kind == Type::Kind::Integer)
      return readNumber(size, hops);
    if (!size->isAny(Kind::Construct, Kind::InitList))
      return readVariable(namedBy(size), hops);
    LaunchSize result{.text = "1"};
    for (const Node *extent : size->children)
      result = product(result, read(extent, hops));
    return result;
  }

private:
  LaunchSize readNumber(const Node *number, unsigned hops) const {
    const std::optional<Bounds> known = context.values.bounds(number);
    if (!known)
      return anySize();
    const std::int64_t most = std::clamp<std::int64_t>(known->high, 1, LaunchSize::unknown);
    // `256`, and the default arguments of dim3.
    if (number->constant && (number->isImplicit || (number->range && !holdsName(number->range))))
      return {most, false, std::to_string(most)};
    // `TILE`
    if (number->constant && meansTheSameAt(kernel, number, context.program)) {
      const std::string text(number->range.text());
      const bool isFactor = number->children.empty() || number->is(Operator::Multiply);
      return {most, true, isFactor ? text : "(" + text + ")"};
    }
    LaunchSize result = readParts(number, hops);
    result.most = most;
    return result;
  }

  LaunchSize readParts(const Node *number, unsigned hops) const {
    // `const int threads = 2 * TILE;`
    if (const Decl *variable = namedBy(number))
      return readVariable(variable, hops);
    if (number->is(Operator::Multiply))
      return product(read(number->lhs(), hops), read(number->rhs(), hops));
    const auto isNamed = [&](const Node *part) { return read(part, hops).isNamed; };
    // A macro that is defined after the kernel, or a template's parameter.
    return {.isNamed = number->children.empty() || llvm::any_of(number->children, isNamed)};
  }

  LaunchSize readVariable(const Decl *variable, unsigned hops) const {
    if (!variable || context.values.of(variable).isOpaque)
      return anySize();
    std::optional<LaunchSize> whole;
    for (const Node *value : context.values.of(variable).values)
      whole = either(whole, read(value, hops - 1));
    if (!whole)
      return anySize();

    // `dim3 block; block.x = 32; block.y = 8;`
    std::map<std::string, std::optional<LaunchSize>> fields;
    for (const Node *use : variable->type->fields.empty() ? llvm::ArrayRef<const Node *>()
                                                          : llvm::ArrayRef(variable->uses)) {
      const Node *field = use->parent;
      if (!field->is(Kind::Member) || accessOf(field) == Access::Read)
        continue;
      if (accessOf(field) != Access::Assign)
        return anySize();
      std::optional<LaunchSize> &size = fields[field->decl->name];
      size = either(size, read(field->parent->rhs(), hops - 1));
    }
    // `dim3 block(N); block.x = M;` has fewer threads than the product says.
    if (!fields.empty() && whole->text != "1")
      whole->text.clear();
    for (const std::optional<LaunchSize> &size : llvm::make_second_range(fields))
      whole = product(*whole, *size);
    return *whole;
  }

  static bool holdsName(const Range &range) { return llvm::any_of(tokensIn(range), isName); }

  const Decl *kernel;
  const Context &context;
};

bool isCooperative(const Node *call) { return calls(call, {"cudaLaunchCooperativeKernel"}); }

/// Also `attribute.val.cooperative = 1`, for cudaLaunchKernelEx.
bool asksForCooperation(const Node *node) {
  return isCooperative(node) ||
         (node->is(Kind::Member) && node->decl->isLibrary && node->decl->name == "cooperative");
}

} // namespace

Launches launchesOf(llvm::ArrayRef<const Decl *> kernels, const Context &context) {
  const SizeReader sizes(kernels.front(), context);
  std::optional<LaunchSize> threads;
  std::int64_t cooperatingBlocks = 0;
  for (const Decl *kernel : kernels) {
    if (kernel->isVisibleOutside && !context.isWholeProgram)
      threads = either(threads, anySize());
    for (const Node *use : kernel->uses) {
      if (use->is(Kind::Launch)) {
        threads = either(threads, sizes.read(use->block()));
        continue;
      }
      const Node *call = consumerOf(use);
      if (hasRole(call, Role::Launches) && isWithin(use, call->argument(0))) {
        threads = either(threads, sizes.read(call->argument(2)));
        if (const LaunchSize blocks = sizes.read(call->argument(1)); isCooperative(call))
          cooperatingBlocks =
              std::max(cooperatingBlocks, blocks.isNamed ? LaunchSize::unknown : blocks.most);
      } else if (!hasRole(call, Role::NamesKernel)) {
        // `auto *step = relax;` may be launched in any way that the program knows.
        threads = either(threads, anySize());
        if (findIn(context.program, asksForCooperation))
          cooperatingBlocks = LaunchSize::unknown;
      }
    }
  }
  return {threads.value_or(LaunchSize()), cooperatingBlocks};
}

bool boundsItself(const Decl *kernel, const Program &program) {
  llvm::SetVector<llvm::StringRef> words;
  for (const Declarator &written : kernel->declarators)
    for (Range token = written.name ? tokenBefore(written.name) : Range();
         token && !llvm::is_contained({";", "{", "}"}, token.text()); token = tokenBefore(token))
      words.insert(token.text());
  for (std::size_t next = 0; next < words.size(); ++next) // NOLINT(modernize-loop-convert)
    if (const auto macro = program.macros.find(words[next]); macro != program.macros.end())
      words.insert_range(macro->second.words);
  return words.contains("__launch_bounds__") || words.contains("__maxnreg__");
}

llvm::SetVector<const Decl *> kernelsRunning(llvm::ArrayRef<const Node *> nodes,
                                             const Context &context) {
  llvm::SetVector<const Decl *> functions;
  for (const Node *node : nodes)
    if (runsOnDevice(node->function))
      functions.insert(node->function);
  llvm::SetVector<const Decl *> kernels;
  const Functions callers = context.calls.reaching(functions.getArrayRef());
  for (const Decl *function : context.program.functions)
    if (function->isKernel && callers.contains(function))
      kernels.insert(function);
  return kernels;
}

} // namespace flatten::analysis

#include "plan/uses/InlineTables.h"

#include "analysis/Levels.h"
#include "analysis/Order.h"
#include "plan/uses/TableSizes.h"

#include <numeric>

namespace flatten::plan {
namespace {

/// The orders of the extents are tried one by one.
constexpr unsigned highestRank = 4;

Polynomial bytesOf(const Type *type) { return Polynomial(static_cast<std::int64_t>(type->size)); }

/// The counts in the term of a sum that is sized by the element.
Product dataTermOf(const Node *size, const Type *element, const Values &values) {
  size = values.resolved(size);
  if (size->is(Operator::Add)) {
    const Product right = dataTermOf(size->rhs(), element, values);
    return right.empty() ? dataTermOf(size->lhs(), element, values) : right;
  }
  Product factors = factorsOf(size);
  const auto unit = llvm::find_if(factors, [&](const Node *factor) {
    return factor->is(Kind::SizeOf) && factor->operandType->name == element->name;
  });
  if (unit == factors.end())
    return {};
  factors.erase(unit);
  return factors;
}

/// A statement can follow it directly, and then runs whenever it does.
bool standsAlone(const Node *store) {
  return store->is(Kind::Declare)
             ? !store->decl->isStaticLocal && store == store->parent->children.back() &&
                   isStatement(store->parent)
             : isStatement(store);
}

/// Where the tables of each level start, and after them the data.
struct Offsets {
  Polynomial base;
  std::vector<Polynomial> extents;
  std::vector<Polynomial> starts;
};

/// A store into a table, as the function that allocates sees it.
struct Link {
  const Operation *store;
  const Node *launch; ///< Null on the host.
};

class Finder {
public:
  Finder(const Family &family, unsigned rank, llvm::ArrayRef<Operation> operations,
         const Context &context)
      : family(family), rank(rank), operations(operations), context(context),
        values(context.values) {}

  std::optional<InlineTables> run() {
    std::vector<Link> links;
    for (const Operation &operation : operations) {
      const bool isWhole = operation.target.subscripts.empty() && operation.target.depth() == rank;
      if (operation.is(Op::SetEntry)
              ? !addLinks(operation, links)
              : !(isWhole && (operation.is(Op::MakeTable) || operation.is(Op::FreeTable))) &&
                    !operation.is(Op::Holder) && !operation.is(Op::CopyHandle))
        return std::nullopt;
    }
    for (const Operation &creation : operations)
      if (creation.is(Op::MakeTable) && !addArray(creation, links))
        return std::nullopt;
    if (result.arrays.empty() || !links.empty())
      return std::nullopt;
    for (const Node *mention : family.mentions)
      if (depthOf(mention) == rank && namedBy(mention) && !mention->is(Kind::Cast) &&
          !isLinking(mention))
        addDerivedPointer(mention, mention);
    return result;
  }

private:
  bool isStore(const Node *node) const {
    return llvm::any_of(operations, [&](const Operation &other) {
      return other.is(Op::SetEntry) && other.node == node;
    });
  }

  bool isLinking(const Node *node) const {
    return llvm::is_contained(result.kernels, node->function) ||
           llvm::any_of(result.links, [&](const Node *link) { return isWithin(node, link); });
  }

  bool addLinks(const Operation &store, std::vector<Link> &links) {
    const Decl *function = store.node->function;
    if (store.transfer || !isStatement(store.node) || !llvm::all_of(store.node->children, isPure))
      return false;
    if (!runsOnDevice(function)) {
      links.push_back({&store, nullptr});
      result.links.push_back(store.node);
      return true;
    }
    if (!onlyStores(function, context, [&](const Node *node) { return isStore(node); }))
      return false;
    if (!llvm::is_contained(result.kernels, function)) {
      result.kernels.push_back(function);
      llvm::append_range(result.links, function->uses);
    }
    return llvm::all_of(function->uses, [&](const Node *launch) {
      links.push_back({&store, launch});
      return launch->is(Kind::Launch) && isStatement(launch) &&
             llvm::all_of(launch->children, isPure);
    });
  }

  Polynomial valueIn(const Link &link, const Node *node) const {
    const Polynomial value = node ? polynomialOf(node, values) : Polynomial();
    return link.launch ? atCall(value, link.launch, values) : value;
  }

  /// Whether the store points an entry where the offsets have the next level's part for it.
  bool fits(const Link &link, const Offsets &offsets, const Type *element) const {
    const Place &target = link.store->target;
    const std::size_t level = rank - depthOf(target.base);
    if (target.throughPointer || depthOf(target.base) > rank ||
        valueIn(link, target.base) != offsets.base + offsets.starts[level])
      return false;
    Polynomial entry;
    for (const auto [position, subscript] : llvm::enumerate(target.subscripts))
      entry = entry * offsets.extents[level + position] + valueIn(link, subscript);
    const std::size_t next = level + target.subscripts.size();
    const Polynomial unit = next + 1 == rank ? bytesOf(element) : Polynomial(sizeof(void *));
    return valueIn(link, link.store->node->rhs()) ==
           offsets.base + offsets.starts[next] + entry * offsets.extents[next] * unit;
  }

  /// Takes the array's links off the list.
  bool addArray(const Operation &creation, std::vector<Link> &links) {
    const std::optional<Allocation> &allocation = creation.allocation;
    const Decl *variable = creation.target.variable();
    if (!allocation || !allocation->isPlain || allocation->countsElements ||
        allocation->size.size() != 1 || !isPure(allocation->size[0]) || !variable ||
        !creation.target.base->is(Kind::Ref) || runsOnDevice(creation.node->function) ||
        !(allocation->destination || standsAlone(creation.node)))
      return false;
    const Type *element = elementOf(variable->type);
    const Product counts = dataTermOf(allocation->size[0], element, values);
    const auto own = std::ranges::stable_partition(links, [&](const Link &link) {
      const Node *at = link.launch ? link.launch : link.store->node;
      const Place &target = link.store->target;
      return !context.flow.dominates(creation.node, at) ||
             llvm::none_of(valueIn(link, target.base).unknowns(),
                           [&](const Node *leaf) { return leaf->decl == variable; });
    });
    if (counts.size() != rank || !element->isTrivial || own.empty() ||
        llvm::any_of(counts,
                     [&](const Node *count) {
                       return !isWithin(count, creation.node) &&
                              !(context.effects.isSteady(count, count, creation.node) &&
                                context.scopes.meansTheSameAt(count->range,
                                                              creation.node->location));
                     }) ||
        llvm::any_of(variable->uses, [&](const Node *use) {
          return accessOf(use) != Access::Read && context.flow.precedesInTurn(creation.node, use) &&
                 llvm::any_of(own, [&](const Link &link) {
                   return context.flow.precedesInTurn(use,
                                                      link.launch ? link.launch : link.store->node);
                 });
        }))
      return false;

    const std::vector<const Node *> leaves =
        valueIn(own.front(), own.front().store->target.base).unknowns();
    Offsets offsets{Polynomial::unknown(
        *llvm::find_if(leaves, [&](const Node *leaf) { return leaf->decl == variable; }), values)};
    std::vector<unsigned> order(rank);
    std::iota(order.begin(), order.end(), 0);
    do {
      Product extents;
      offsets.extents.clear();
      offsets.starts = {Polynomial()};
      Polynomial entries(1);
      for (const unsigned index : order) {
        extents.push_back(counts[index]);
        offsets.extents.push_back(polynomialOf(counts[index], values));
        entries = entries * offsets.extents.back();
        offsets.starts.push_back(
            offsets.starts.back() +
            entries * (extents.size() == rank ? bytesOf(element) : Polynomial(sizeof(void *))));
      }
      if (offsets.starts.back() == polynomialOf(allocation->size[0], values) &&
          llvm::all_of(own, [&](const Link &link) { return fits(link, offsets, element); })) {
        result.arrays.push_back({creation, extents});
        tableSizes.add(creation, offsets.starts[rank - 1]);
        links.erase(own.begin(), own.end());
        return true;
      }
    } while (std::ranges::next_permutation(order).found);
    return false;
  }

  /// Follows casts, sums and locals on from the array. What is not recognised stays unclaimed.
  bool addDerivedPointer(const Node *from, const Node *array) {
    const auto withoutArray = [&](const Node *leaf) {
      return leaf == array ? Polynomial() : Polynomial::unknown(leaf, values);
    };
    for (const Node *node = from;
         node->parent->is(Kind::Cast) || node->parent->is(Operator::Add);) {
      node = node->parent;
      if (!node->type->element || !isPure(node))
        return false;
      if (depthOf(node) == 1 &&
          tableSizes.equal(polynomialOf(node, values).map(withoutArray), array)) {
        result.dataStarts.push_back({node, array});
        return true;
      }
      const Decl *local =
          node->parent->is(Kind::Declare) && isTable(node) ? node->parent->decl : nullptr;
      const auto isLaterWrite = [&](const Node *use) {
        return accessOf(use) != Access::Read && !context.flow.precedesInTurn(use, array);
      };
      if (local && depthOf(node) < rank && !local->uses.empty() &&
          llvm::none_of(array->decl->uses, isLaterWrite) &&
          llvm::all_of(local->uses, [&](const Node *use) {
            return isLinking(use) || addDerivedPointer(use, array);
          })) {
        result.tablePointers.push_back(node);
        return true;
      }
    }
    return false;
  }

  const Family &family;
  unsigned rank;
  llvm::ArrayRef<Operation> operations;
  const Context &context;
  const Values &values;
  InlineTables result;
  TableSizes tableSizes{context};
};

} // namespace

std::optional<InlineTables> findInlineTables(const Family &family, unsigned rank,
                                             llvm::ArrayRef<Operation> operations,
                                             const Context &context) {
  const bool addsSizes = llvm::any_of(operations, [&](const Operation &operation) {
    return operation.is(Op::MakeTable) && operation.allocation &&
           context.values.resolved(operation.allocation->size[0])->is(Operator::Add);
  });
  if (!addsSizes || rank > highestRank)
    return std::nullopt;
  return Finder(family, rank, operations, context).run();
}

} // namespace flatten::plan

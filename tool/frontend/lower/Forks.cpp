#include "frontend/lower/Forks.h"

#include "facts/Tree.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace flatten {
namespace {

using Statements = llvm::ArrayRef<const Node *>;

constexpr std::string_view forkCondition = "__CUDA_ARCH__";

bool isFork(const Node *node) {
  return node->is(Kind::If) && node->condition()->is(Kind::Builtin, forkCondition);
}

bool haveOneHead(const Node *host, const Node *device) {
  const auto head = [](const Node *node) {
    return std::tie(node->kind, node->op, node->decl, node->type, node->converted,
                    node->operandType, node->constant, node->floating, node->range, node->location);
  };
  return head(host) == head(device);
}

/// Whether the child is a statement of its own, as opposed to a condition or a loop's step.
bool isBranchOf(const Node *parent, const Node *child) {
  if (parent->isAny(Kind::If, Kind::Switch))
    return child != parent->condition();
  if (parent->isAny(Kind::For, Kind::While, Kind::Do, Kind::ForEach))
    return child == loopBody(parent);
  return parent->isAny(Kind::Case, Kind::Label);
}

/// Whether a jump from outside may land in the statement.
bool holdsTarget(const Node *statement, bool countsCases = true) {
  if (statement->is(Kind::Label) || (countsCases && statement->is(Kind::Case)))
    return true;
  return llvm::any_of(statement->children, [&](const Node *child) {
    return holdsTarget(child, countsCases && !statement->is(Kind::Switch));
  });
}

/// How far into a block the variables that it declares are needed.
class Lifetimes {
public:
  explicit Lifetimes(Statements block) : lastLambda(block.begin()) {
    for (const Node *const &statement : block)
      walk(statement, [&](const Node *node) {
        lastUses[node->decl] = &statement;
        if (node->is(Kind::Lambda))
          lastLambda = &statement;
      });
  }

  /// Whether a run of the block's statements declares something that must live on after it.
  bool outlast(Statements run) const {
    const auto outlasts = [&](const Node *declaration) {
      // `Timer timer;` is destroyed at the end of the block.
      if (!declaration->decl->type->isTrivial)
        return true;
      // A lambda names what it captures by reference only in its own body.
      return std::max(lastUses.lookup(declaration->decl), lastLambda) >= run.end();
    };
    return llvm::any_of(run, [&](const Node *statement) {
      return statement->is(Kind::Group) && llvm::any_of(statement->children, outlasts);
    });
  }

private:
  llvm::DenseMap<const Decl *, Statements::iterator> lastUses;
  Statements::iterator lastLambda;
};

/// How many statements each side has before the next that stands at one place in both.
std::pair<std::size_t, std::size_t> distanceToCommon(Statements host, Statements device) {
  const auto isCommon = [&](std::size_t onHost, std::size_t onDevice) {
    return onHost < host.size() && onDevice < device.size() &&
           host[onHost]->kind == device[onDevice]->kind &&
           host[onHost]->location == device[onDevice]->location;
  };
  for (std::size_t sum = 0; sum < host.size() + device.size(); ++sum)
    for (std::size_t onHost = 0; onHost <= sum; ++onHost)
      if (isCommon(onHost, sum - onHost))
        return {onHost, sum - onHost};
  return {host.size(), device.size()};
}

class Joiner {
public:
  Joiner(const Type *conditionType, Linker &linker)
      : conditionType(conditionType), linker(linker) {}

  JoinedBody run(const Node *host, const Node *device) {
    const Node *joined = joinWithin(host, device);
    if (!joined) {
      // Each side gets all of the function, with labels of its own.
      walk(device, [](const Node *node) {
        if (node->isAny(Kind::Label, Kind::Goto))
          unfinished(node)->op += " on the device";
      });
      joined = withChildren(host, {forkOfRuns(host->children, device->children)});
    }
    walk(host, [&](const Node *node) {
      if (node->is(Kind::Declare))
        declaredByHost.insert(node->decl);
    });
    result.body = unfinished(joined);
    walk(joined, [&](const Node *node) {
      if (isFork(node))
        settle(node);
    });
    return std::move(result);
  }

private:
  Node *implicit(Kind kind, Statements children) {
    Node *node = linker.node();
    node->kind = kind;
    node->children = children;
    node->isImplicit = true;
    return node;
  }

  const Node *withChildren(const Node *original, Statements children) {
    Node *node = linker.node();
    *node = *original;
    node->children = children;
    return node;
  }

  const Node *fork(const Node *host, const Node *device) {
    Node *condition = implicit(Kind::Builtin, {});
    condition->op = forkCondition;
    condition->type = condition->converted = conditionType;
    return implicit(Kind::If, {condition, device, host});
  }

  const Node *forkOfRuns(Statements host, Statements device) {
    return fork(implicit(Kind::Block, host), implicit(Kind::Block, device));
  }

  /// For `if (c) A` and its like. There are no braces, so the sides get no Blocks.
  const Node *forkOfBranches(const Node *host, const Node *device) {
    // `case 1: int x = A;` declares x for what follows.
    const auto reachesOut = [](const Node *side) {
      return side->is(Kind::Group) || holdsTarget(side);
    };
    return reachesOut(host) || reachesOut(device) ? nullptr : fork(host, device);
  }

  /// One statement for both, with any forks inside it. Null if they must be forked themselves.
  const Node *joinWithin(const Node *host, const Node *device) {
    if (!haveOneHead(host, device))
      return nullptr;
    if (host->is(Kind::Block))
      return joinBlocks(host, device);
    if (host->children.size() != device->children.size())
      return nullptr;
    std::vector<const Node *> children;
    for (auto [onHost, onDevice] : llvm::zip(host->children, device->children)) {
      if (!isBranchOf(host, onHost))
        children.push_back(areAlike(onHost, onDevice) ? onHost : nullptr);
      else if (const Node *joined = joinWithin(onHost, onDevice))
        children.push_back(joined);
      else
        children.push_back(forkOfBranches(onHost, onDevice));
    }
    return llvm::is_contained(children, nullptr) ? nullptr : withChildren(host, children);
  }

  const Node *joinBlocks(const Node *hostBlock, const Node *deviceBlock) {
    Statements host = hostBlock->children;
    Statements device = deviceBlock->children;
    const Lifetimes onHostSide(host);
    const Lifetimes onDeviceSide(device);
    std::vector<const Node *> joined;
    while (!host.empty() || !device.empty()) {
      auto [onHost, onDevice] = distanceToCommon(host, device);
      if (onHost + onDevice == 0) {
        if (const Node *both = joinWithin(host.front(), device.front())) {
          joined.push_back(both);
          host = host.drop_front();
          device = device.drop_front();
          continue;
        }
        onHost = onDevice = 1;
      }
      // `real x = 1; use(x);`, where each pass has a `real` of its own.
      if (onHostSide.outlast(host.take_front(onHost)) ||
          onDeviceSide.outlast(device.take_front(onDevice)))
        std::tie(onHost, onDevice) = std::pair(host.size(), device.size());
      joined.push_back(forkOfRuns(host.take_front(onHost), device.take_front(onDevice)));
      // `case 1:` under `#ifdef __CUDA_ARCH__`
      if (holdsTarget(joined.back()))
        return nullptr;
      host = host.drop_front(onHost);
      device = device.drop_front(onDevice);
    }
    return withChildren(hostBlock, joined);
  }

  /// Gives the device's side variables of its own, so that each has one Declare.
  void settle(const Node *fork) {
    llvm::DenseMap<const Decl *, const Decl *> twins;
    bool holdsLambda = false;
    const Node *side = fork->thenBranch();
    walk(side, [&](const Node *node) {
      if (node->is(Kind::Declare) && declaredByHost.contains(node->decl))
        twins[node->decl] = linker.twinOf(*node->decl);
      unfinished(node)->decl = twins.lookup_or(node->decl, node->decl);
      holdsLambda |= node->is(Kind::Lambda);
    });
    if ((holdsLambda && !twins.empty()) || findIn(fork, std::mem_fn(&Node::isMemberInitializer)))
      result.isExact = false;
    result.deviceStatements.push_back(side->location);
    walk(side, [&](const Node *node) {
      for (const Node *child : node->children)
        if (node->is(Kind::Block) || isBranchOf(node, child))
          result.deviceStatements.push_back(child->location);
    });
  }

  const Type *conditionType;
  Linker &linker;
  llvm::DenseSet<const Decl *> declaredByHost;
  JoinedBody result;
};

} // namespace

bool areAlike(const Node *host, const Node *device) {
  return haveOneHead(host, device) &&
         std::ranges::equal(host->children, device->children, areAlike);
}

JoinedBody joinBodies(const Node *host, const Node *device, const Type *conditionType,
                      Linker &linker) {
  return Joiner(conditionType, linker).run(host, device);
}

} // namespace flatten

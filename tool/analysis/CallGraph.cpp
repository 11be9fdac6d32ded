#include "analysis/CallGraph.h"

#include "analysis/Expressions.h"
#include "analysis/Levels.h"
#include "analysis/Library.h"

#include <llvm/ADT/SCCIterator.h>

#include <deque>

namespace {
struct Vertex {
  const flatten::Decl *function = nullptr;
  std::vector<Vertex *> callees;
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming): LLVM asks for these names.
template <> struct llvm::GraphTraits<Vertex *> {
  using NodeRef = Vertex *;
  using ChildIteratorType = std::vector<Vertex *>::iterator;
  static NodeRef getEntryNode(NodeRef vertex) { return vertex; }
  static ChildIteratorType child_begin(NodeRef vertex) { return vertex->callees.begin(); }
  static ChildIteratorType child_end(NodeRef vertex) { return vertex->callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace flatten::analysis {
namespace {

using Types = llvm::SmallSetVector<const Type *, 8>;

/// The type and those that it is made of; with `throughPointers`, all that it leads to.
Types partsOf(const Type *type, bool throughPointers) {
  Types parts;
  parts.insert(type);
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const Type *part = parts[next];
    if (part->element && (throughPointers || isArray(part) || part->kind == Type::Kind::Vector))
      parts.insert(part->element);
    parts.insert_range(part->bases);
    if (part->isLibrary)
      parts.insert_range(part->arguments);
    else
      for (const Decl *field : part->fields)
        parts.insert(field->type);
  }
  return parts;
}

void merge(const Callees &from, Callees &into) {
  into.implied.insert_range(from.implied);
  into.isUnknown |= from.isUnknown;
  into.isUnseen |= from.isUnseen;
}

/// Declared by the user and defined in no input. What is trivial or pure has no body either.
bool isUnseen(const Decl *function) {
  return !function->body && !function->isDefined && !function->isVirtual;
}

/// A temporary, which dies with its statement.
bool isTemporary(const Node *node) {
  return node->isAny(Kind::Call, Kind::Construct, Kind::InitList) && !node->isLvalue &&
         node->type && node->parent &&
         !node->parent->isAny(Kind::Declare, Kind::New, Kind::InitList) &&
         !node->parent->isMemberInitializer;
}

/// `std::move(x)` moves nothing, and a vector runs no `operator[]` of its elements.
bool mayBeCalledBy(const Node *call, const Decl *function) {
  const bool isSpecial =
      function->isConstructor || function->isDestructor || function->name == "operator=";
  const bool onlyHolds = !vectorMethod(call).empty() || call->is(Kind::Construct) ||
                         hasRole(call, Role::Swaps | Role::Exchanges);
  return isSpecial || (!onlyHolds && function->name.starts_with("operator"));
}

} // namespace

CallGraph::CallGraph(const Program &program, bool isWholeProgram) : program(program) {
  for (const Decl *function :
       llvm::concat<const Decl *const>(program.functions, program.prototypes)) {
    if (function->isVirtual)
      virtualsByName[function->isDestructor ? "~" : function->name].push_back(function);
    if (function->record)
      functionsByType[function->record->name].push_back(function);
    else if (function->name.starts_with("operator"))
      for (const Decl *parameter : function->parameters)
        if (const Type *type = withoutReference(parameter->type); !type->isLibrary)
          functionsByType[type->name].push_back(function);
    if (function->body && function->isVisibleOutside && !isWholeProgram)
      handedOut.insert(function);
  }

  for (const Decl *owner : llvm::concat<const Decl *const>(program.functions, program.variables)) {
    if (!owner->body)
      continue;
    walk(owner->body, [&](const Node *node) {
      startsThreads |= hasRole(node, Role::Spawns);
      handOut(node);
      Callees found = resolve(node);
      for (const Decl *callee : llvm::concat<const Decl *const>(found.direct, found.implied)) {
        callers[callee].push_back(node);
        edges[owner].insert(callee);
      }
      if (found.isUnknown)
        edges[owner].insert(nullptr);
      if (found.isUnknown || !found.direct.empty() || !found.implied.empty())
        callees[node] = std::move(found);
    });
    if (owner->kind == Decl::Kind::Global)
      live.insert(owner);
  }
  // What is destroyed at exit runs when the library says so.
  for (const Decl *variable : program.variables)
    if (variable->kind == Decl::Kind::Global || variable->isStaticLocal)
      handedOut.insert_range(destructorsOf(variable->type).implied);
  edges[nullptr] = handedOut;

  live.insert(program.main);
  live.insert_range(handedOut);
  for (std::size_t next = 0; next < live.size(); ++next) // NOLINT(modernize-loop-convert)
    live.insert_range(edges.lookup(live[next]));
  findComponents();
}

void CallGraph::addOverriders(const Decl *function, Functions &into) const {
  if (function->body)
    into.insert(function);
  if (function->isVirtual)
    for (const Decl *other : virtualsByName.lookup(function->isDestructor ? "~" : function->name))
      if (other->body)
        into.insert(other);
}

void CallGraph::addHandedTypes(const Node *call, bool isKept, Functions &into) const {
  Types handed;
  for (const Node *argument : call->children)
    if (argument->type)
      handed.insert_range(partsOf(argument->type, true));
  if (call->isAny(Kind::Construct, Kind::Other))
    handed.insert_range(partsOf(call->type, false));
  for (const Type *type : handed)
    for (const Decl *function : functionsByType.lookup(type->name))
      // A library cannot know the name of a plain member function, but it may get its address.
      if (mayBeCalledBy(call, function) ||
          (isKept && (function->isVirtual || function->name.starts_with("operator") ||
                      call->is(Kind::ForEach))))
        addOverriders(function, into);
}

const Callees &CallGraph::destructorsOf(const Type *type) const {
  auto [entry, isNew] = destructors.try_emplace(type);
  Callees &result = entry->second;
  if (!isNew || type->isTrivial)
    return result;
  for (const Type *part : partsOf(type, false)) {
    result.isUnknown |= hasBusyDestructor(part);
    for (const Decl *function : functionsByType.lookup(part->name)) {
      if (!function->isDestructor)
        continue;
      addOverriders(function, result.implied);
      result.isUnseen |= isUnseen(function);
    }
  }
  result.isUnknown |= result.isUnseen;
  return result;
}

void CallGraph::addLocalsOf(const Node *scope, Callees &into) const {
  for (const Node *statement : scope->children)
    if (statement->is(Kind::Group))
      for (const Node *declaration : statement->children)
        merge(destructorsOf(withoutReference(declaration->decl->type)), into);
}

Callees CallGraph::resolve(const Node *node) {
  Callees result;
  if (node->isAny(Kind::Block, Kind::For))
    addLocalsOf(node, result);
  // `{ Guard g; if (done) break; }` destroys g at the jump.
  if (node->isAny(Kind::Return, Kind::Break, Kind::Continue, Kind::Goto, Operator::Throw))
    for (const Node *scope = node->parent; scope; scope = scope->parent)
      addLocalsOf(scope, result);
  if (isTemporary(node))
    merge(destructorsOf(node->type), result);
  if (node->is(Kind::Delete) && node->operand()->type->element)
    merge(destructorsOf(node->operand()->type->element), result);
  if (node->isAny(Kind::Construct, Kind::InitList) && node->type)
    for (const Decl *field : scalarOf(node->type)->fields)
      if (field->body)
        result.implied.insert(field);
  // `for (x : list)` calls begin, end and the iterator's operators.
  if (node->is(Kind::ForEach) && !isArray(node->container()->type) &&
      !isVector(node->container()->type)) {
    addHandedTypes(node, true, handedOut);
    result.isUnknown = true;
  }
  if (isInheritedConstruction(node)) {
    addHandedTypes(node, true, handedOut);
    result.isUnknown = true;
  }
  result.isUnknown |= node->is(Operator::Asm) || node->is(Kind::Other, "AtomicExpr");
  if (!node->isAny(Kind::Call, Kind::Construct, Kind::Launch))
    return result;

  if (node->decl && !node->decl->isLibrary) {
    addOverriders(node->decl, result.direct);
    result.isUnseen |= isUnseen(node->decl);
    result.isUnknown |= result.isUnseen;
  } else if (!node->decl || node->is(Kind::Launch) || runsUnknownCode(node)) {
    result.isUnknown = true;
  } else if (hasRole(node, Role::CallsBack)) {
    addHandedTypes(node, false, result.implied);
  }
  if (result.isUnknown && result.direct.empty())
    addHandedTypes(node, true, handedOut);
  return result;
}

void CallGraph::handOut(const Node *node) {
  // `void (*f)(int) = [](int) {...};`
  if (node->hasObject && node->object()->type->isClosure && node->decl &&
      node->decl->name != "operator()")
    addHandedTypes(node, true, handedOut);
  if (!node->is(Kind::Ref) || node->decl->kind != Decl::Kind::Function)
    return;
  if (!hasRole(consumerOf(node), Role::NamesKernel))
    addOverriders(node->decl, handedOut);
}

void CallGraph::findComponents() {
  std::deque<Vertex> vertices(1);
  llvm::DenseMap<const Decl *, Vertex *> vertexOf;
  Vertex &root = vertices.front();
  const auto add = [&](const Decl *function) {
    root.callees.push_back(vertexOf[function] = &vertices.emplace_back(Vertex{function}));
  };
  add(nullptr);
  for (const Decl *owner : llvm::concat<const Decl *const>(program.functions, program.variables))
    if (owner->body)
      add(owner);
  for (Vertex *caller : root.callees)
    for (const Decl *callee : edges.lookup(caller->function))
      caller->callees.push_back(vertexOf.at(callee));
  for (auto component = llvm::scc_begin(&root); !component.isAtEnd(); ++component) {
    if (component->front() == &root)
      continue;
    llvm::transform(*component, std::back_inserter(groups.emplace_back()),
                    [](const Vertex *vertex) { return vertex->function; });
    if (component.hasCycle())
      recursive.insert_range(groups.back());
  }
}

const Callees &CallGraph::at(const Node *node) const {
  static const Callees none;
  const auto found = callees.find(node);
  return found == callees.end() ? none : found->second;
}

llvm::ArrayRef<const Node *> CallGraph::callersOf(const Decl *function) const {
  const auto found = callers.find(function);
  if (found == callers.end())
    return {};
  return found->second;
}

Functions CallGraph::reachedFrom(const Node *region) const {
  Functions reached;
  walk(region, [&](const Node *node) {
    const Callees &own = at(node);
    reached.insert_range(own.direct);
    reached.insert_range(own.implied);
    if (own.isUnknown)
      reached.insert(nullptr);
  });
  for (std::size_t next = 0; next < reached.size(); ++next)
    if (const auto found = edges.find(reached[next]); found != edges.end())
      reached.insert_range(found->second);
  reached.remove(nullptr);
  return reached;
}

Functions CallGraph::reaching(llvm::ArrayRef<const Decl *> functions) const {
  Functions result(functions.begin(), functions.end());
  for (const std::vector<const Decl *> &group : groups) {
    const bool leadsThere = llvm::any_of(group, [&](const Decl *caller) {
      const auto found = edges.find(caller);
      return found != edges.end() && llvm::any_of(found->second, [&](const Decl *callee) {
               return result.contains(callee);
             });
    });
    if (leadsThere)
      result.insert_range(group);
  }
  return result;
}

const Functions &CallGraph::reaching(const Decl *function) const {
  auto [entry, isNew] = leadingTo.try_emplace(function);
  if (isNew)
    entry->second = reaching(llvm::ArrayRef(function));
  return entry->second;
}

bool CallGraph::mayLeadTo(const Node *node, const Functions &functions) const {
  const Callees &own = at(node);
  const auto isAmong = [&](const Decl *callee) { return functions.contains(callee); };
  return llvm::any_of(own.direct, isAmong) || llvm::any_of(own.implied, isAmong) ||
         (own.isUnknown && isAmong(nullptr));
}

bool runsUnknownCode(const Node *libraryCall) {
  // `std::generate(row, row + m, next)`, with a function or a std::function.
  const auto isOpaque = [](const Node *argument) {
    const Type *type = scalarOf(argument->type);
    return type->kind == Type::Kind::Function || hasBusyDestructor(type);
  };
  return hasRole(libraryCall, Role::Unknown) ||
         (hasRole(libraryCall, Role::CallsBack) && !isVectorAccessor(libraryCall) &&
          llvm::any_of(libraryCall->children, isOpaque));
}

const Decl *methodAround(const Decl *function) {
  while (function && function->record && function->record->isClosure)
    function = function->function;
  return function;
}

} // namespace flatten::analysis

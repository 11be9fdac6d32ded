// What library calls do to pointers, by their roles in the table.
#include "analysis/Expressions.h"
#include "analysis/Levels.h"
#include "analysis/PointerReader.h"

namespace flatten::analysis {
namespace {

using Set = PointerGraph::Set;

/// What a pointer, an array, a vector or an iterator leads to; else null.
const Type *pointeeOf(const Type *type) {
  if (type->element || !isPointerLike(type))
    return type->element;
  const Type *first = type->arguments.front();
  return type->name.starts_with("std::initializer_list") ? first : first->element;
}

bool isNumber(const Type *type) {
  return type->size > 1 &&
         (type->kind == Type::Kind::Integer || type->kind == Type::Kind::Floating);
}

bool isPassedByReference(const Node *argument) {
  const Node *call = argument->parent;
  const Decl *parameter = parameterFor(argument);
  return (call->hasObject && call->object() == argument) ||
         (parameter && parameter->type->kind == Type::Kind::Reference) ||
         // The parameters of a function that is called by address are not known.
         (!call->decl && argument->isLvalue && argument->converted == argument->type &&
          !call->is(Kind::Launch));
}

/// `memcpy(&header.rows, bytes, sizeof header)` goes on into the members that follow.
bool mayRunPastMember(const Node *argument) {
  const Node *address = withoutCasts(argument);
  const Decl *parameter = parameterFor(argument);
  if (!address->is(Operator::AddressOf) || !address->operand()->is(Kind::Member) || !parameter ||
      !parameter->type->element || parameter->type->element->size > 1)
    return false;
  std::uint64_t bytes = 1;
  for (const Node *size : argument->parent->children) {
    if (!size->converted || size->converted->kind != Type::Kind::Integer ||
        size->converted->size != sizeof(std::size_t))
      continue;
    if (!size->constant)
      return true;
    bytes *= std::max<std::int64_t>(*size->constant, 1);
  }
  return bytes > address->operand()->type->size;
}

} // namespace

PointerReader::Given PointerReader::give(const Node *argument) {
  if (!argument->type)
    return {argument};
  if (isPassedByReference(argument)) {
    const Type *wanted =
        parameterFor(argument) ? withoutReference(parameterFor(argument)->type) : argument->type;
    const Type *type = isArray(argument->type) && !isArray(wanted) ? wanted : argument->type;
    if (type == argument->type)
      return {argument, address(argument), type, true};
    const Set decayed = temporary(type);
    graph.store(decayed, value(argument));
    return {argument, decayed, type, true};
  }
  // The cast in `memcpy((char *)p, ...)` lets no code see the memory as another type.
  const Node *pointer = argument;
  while (pointer->is(Kind::Cast) && !pointer->isLvalue && pointer->type->element &&
         scalarOf(pointer->type)->size <= 1 && pointer->operand()->type->element)
    pointer = pointer->operand();
  if (isAggregate(pointer->type) && !isArray(pointer->type))
    return {argument, value(pointer), pointer->type};
  const Type *pointee = pointeeOf(pointer->type);
  return {argument, pointee ? graph.element(value(pointer), pointee) : value(pointer), pointee};
}

void PointerReader::touchDeeply(const Node *at, const Given &argument, bool writes) {
  Set place = argument.target;
  touch(at, argument.node, place, writes);
  for (const Type *type = argument.type; isVector(type); type = type->element)
    touch(at, argument.node, place = graph.load(place), writes);
}

void PointerReader::copy(const Given &to, const Given &from) {
  if (!to.type || !from.type)
    return;
  const bool isSameLayout =
      to.type->name == from.type->name || (isPointerLike(to.type) && isPointerLike(from.type));
  if (isSameLayout && to.type->kind != Type::Kind::Void && to.type->size > 1)
    return assign(to.target, to.type, fetch(from.target, to.type));
  if (isNumber(scalarOf(to.type)) && !holdsPointers(to.type) && !holdsPointers(from.type))
    return;
  facts.overwritten.push_back(to.target);
  graph.storeBytes(to.target, graph.loadBytes(from.target));
  // `memcpy(&bits, &p, sizeof p)`
  for (const auto &[one, other] : {std::pair(to, from), std::pair(from, to)})
    if (other.type->kind == Type::Kind::Integer)
      graph.viewAs(one.target, other.type);
}

void PointerReader::callBack(const Node *node, llvm::ArrayRef<Given> arguments) {
  // The objects of the type among the arguments and their elements.
  const auto atHand = [&](const Type *wanted) {
    Set found = nothing;
    for (const Given &argument : arguments) {
      Set place = argument.target;
      for (const Type *type = argument.type; type; type = pointeeOf(type)) {
        const bool mayBeIt =
            isAggregate(wanted) ? isAggregate(type) : depthOf(type) == depthOf(wanted);
        found = graph.unite(found, mayBeIt ? place : nothing);
        if (!isVector(type) && !isArray(type) &&
            !(isPointerLike(type) && type == argument.type && argument.isReference))
          break;
        place = fetch(place, type);
      }
    }
    return found;
  };
  for (const Decl *callee : calls.at(node).implied) {
    if (callee->kind != Decl::Kind::Function)
      continue;
    if (callee->record)
      graph.flow(atHand(callee->record), self(callee));
    for (const Decl *parameter : callee->parameters) {
      const Type *type = withoutReference(parameter->type);
      assign(variable(parameter), parameter->type,
             type == parameter->type ? fetch(atHand(type), type) : atHand(type));
    }
    if (holdsPointers(callee->type) && callee->type->kind != Type::Kind::Reference)
      assign(atHand(callee->type), callee->type, fetch(variable(callee), callee->type));
  }
}

Set PointerReader::unknownCall(const Node *node, Set object) {
  graph.escape(object);
  for (const Node *argument :
       node->is(Kind::Launch) ? argumentsOf(node) : llvm::ArrayRef(node->children)) {
    const Given given = give(argument);
    const bool isConstant =
        given.isReference && isPassedAsConst(argument) && !isAggregate(given.type);
    const bool isCopy = !given.isReference && given.type == argument->type;
    // `cuMemFree((CUdeviceptr)row)` and `thrust::device_free(wrapped)` name no cell.
    if (hasRole(node, Role::NeedsWholeAllocation))
      facts.releases.emplace_back(
          argument, given.isReference || isCopy || !given.type ? outside() : given.target);
    // A library that keeps `const int &n` or a copy of a record still cannot change the original.
    if (isConstant || isCopy) {
      touch(node, argument, given.target, false);
      if (holdsPointers(argument->type))
        graph.escape(isCopy ? graph.loadBytes(given.target) : graph.load(given.target));
    } else {
      if (given.isReference)
        touch(node, argument, given.target, true);
      graph.escape(given.target);
    }
  }
  if (node->is(Kind::Construct) || !node->type)
    return object;
  return node->isLvalue || holdsPointers(node->type) || isAggregate(node->type) ? outside()
                                                                                : nothing;
}

Set PointerReader::vectorCall(const Node *node, Set object) {
  const Type *type = node->hasObject ? node->object()->type : node->type;
  const Set vector = node->hasObject ? address(node->object()) : object;
  const Set buffer = graph.load(vector);
  const Node *name = node->hasObject ? node->object() : node;
  std::vector<Given> arguments{{name, vector, type, true}};
  for (const Node *argument : argumentsOf(node))
    arguments.push_back(give(argument));
  if (isVectorAccessor(node)) {
    touch(node, name, vector, false);
    return node->isLvalue || holdsPointers(node->type) ? buffer : nothing;
  }

  // Each level that the call may create gets a buffer of its own.
  Set fresh = vector;
  for (const Type *level = type; isVector(level); level = level->element) {
    const Set made = allocated({}, level->element);
    graph.store(std::exchange(fresh, made), made);
  }
  touchDeeply(node, arguments.front(), true);
  for (const Given &argument : llvm::drop_begin(arguments)) {
    if (!argument.type)
      continue;
    touchDeeply(node, argument, false);
    // A copy is taken to share the buffer, which a move really does.
    if (argument.isReference && argument.type->name == type->name)
      graph.store(vector, graph.load(argument.target));
    else if (holdsPointers(argument.type) && depthOf(argument.type) == depthOf(type->element))
      copy({name, buffer, type->element}, argument);
    // `pairs.emplace_back(p, n)` runs a constructor that has no body.
    else if (isAggregate(type->element) && holdsPointers(type->element) &&
             (type->element->isLibrary || type->element->isTrivial))
      graph.storeBytes(buffer,
                       graph.unite(graph.loadBytes(argument.target),
                                   holdsPointers(argument.type) ? nothing : argument.target));
  }
  callBack(node, arguments);
  destroy(vector, type);
  return vectorMethod(node) == "operator=" ? vector : buffer;
}

Set PointerReader::resultOf(const Node *node, llvm::ArrayRef<Given> arguments) {
  if (hasRole(node, Role::Exchanges))
    return fetch(arguments.front().target, node->type);
  Set targets = hasRole(node, Role::Allocates) ? allocated({node}) : nothing;
  const std::size_t count =
      hasRole(node, Role::ReturnsAny) ? arguments.size() : hasRole(node, Role::ReturnsFirst);
  for (const Given &argument : arguments.take_front(count)) {
    // `std::min(p, q)` and `++it` give their operand; `*it` and `std::begin(v)` what it leads to.
    const bool isOperand = !argument.isReference || isAggregate(argument.type) ||
                           (node->isLvalue && node->type->name == argument.type->name);
    targets =
        graph.unite(targets, isOperand ? argument.target : fetch(argument.target, argument.type));
  }
  if (node->isLvalue || !isAggregate(node->type))
    return node->isLvalue || holdsPointers(node->type) ? targets : nothing;
  const Set result = temporary(node->type);
  if (holdsPointers(node->type) && !node->type->name.starts_with("std::basic_string"))
    graph.store(result, targets);
  return result;
}

Set PointerReader::libraryCall(const Node *node, Set object) {
  if (calls.at(node).isOpaque)
    return unknownCall(node, object);
  const bool isOnVector = node->hasObject ? !vectorMethod(node).empty()
                                          : node->is(Kind::Construct) && isVector(node->type);
  if (isOnVector)
    return vectorCall(node, object);

  std::vector<Given> arguments;
  arguments.reserve(node->children.size());
  for (const Node *argument : node->children)
    arguments.push_back(give(argument));
  for (const Given &argument : arguments) {
    const Handling handling = handlingOf(argument.node);
    if (handling == Handling::Ignores || !argument.type)
      continue;
    if (mayRunPastMember(argument.node))
      graph.pun(argument.target);
    touchDeeply(node, argument, handling != Handling::Reads);
    if (handling == Handling::Frees || hasRole(node, Role::NeedsWholeAllocation))
      facts.releases.emplace_back(argument.node, argument.target);
    if (handling == Handling::Allocates)
      graph.store(argument.target,
                  allocated({node}, argument.type->element && argument.type->element->size
                                        ? argument.type->element
                                        : nullptr));
    if (handling == Handling::Writes && !hasRole(node, Role::Copies))
      facts.overwritten.push_back(argument.target);
    if (handling == Handling::Writes && hasRole(node, Role::Copies))
      for (const Given &source : arguments)
        if (&source != &argument && handlingOf(source.node) != Handling::Ignores)
          copy(argument, source);
  }
  if (hasRole(node, Role::StoresFirst))
    graph.store(arguments[1].target, arguments[0].target);
  callBack(node, arguments);
  if (!node->is(Kind::Construct))
    return resultOf(node, arguments);
  // An iterator is made from a pointer or from another iterator.
  if (isPointerLike(node->type))
    for (const Given &argument : arguments)
      graph.store(object, argument.isReference ? graph.load(argument.target) : argument.target);
  return object;
}

std::vector<const Node *> PointerReader::allocationsReturnedBy(const Decl *function) {
  auto [entry, isNew] = allocators.try_emplace(function);
  std::vector<const Node *> &result = entry->second;
  if (!isNew || function->type->kind != Type::Kind::Pointer || function->isVirtual)
    return result;

  std::vector<const Node *> found;
  llvm::SmallSetVector<const Decl *, 2> locals;
  const auto isFresh = [&](const Node *source) {
    source = withoutCasts(source);
    std::vector<const Node *> made;
    if (hasRole(source, Role::Allocates) ||
        (source->is(Kind::New) && source->operandType->isTrivial && source->children.size() == 2 &&
         !holdsPointers(source->operandType)))
      made = {source};
    else if (source->is(Kind::Call) && source->decl && source->decl->body)
      made = allocationsReturnedBy(source->decl);
    llvm::append_range(found, made);
    const bool isLocal = source->is(Kind::Ref) && source->decl->kind == Decl::Kind::Local &&
                         !source->decl->isStaticLocal &&
                         source->decl->type->kind == Type::Kind::Pointer;
    if (isLocal)
      locals.insert(source->decl);
    return (!made.empty() && !hasRole(source, Role::ReturnsFirst)) || isLocal ||
           source->is(Kind::Null);
  };
  // Nothing else may hold the memory, and it may hold no pointer yet.
  const auto keepsItFresh = [&](const Node *use) {
    const Node *user = consumerOf(use);
    if (user->is(Operator::Store) && user->lhs() == use)
      return isStatement(user) && isFresh(user->rhs());
    if (use->parent->is(Operator::AddressOf)) {
      found.push_back(user);
      return asAllocation(user).has_value();
    }
    return user->is(Kind::Return) || nullTestOf(use) ||
           (user->is(Kind::Subscript) && user->parent->is(Kind::Assign) &&
            !holdsPointers(user->type) && !isAggregate(user->type)) ||
           (asTransfer(user) && !asTransfer(user)->source &&
            (isStatement(user) || isCudaCall(user))) ||
           asRelease(user);
  };
  bool isAllocator = !findIn(function->body, [&](const Node *node) {
    return node->is(Kind::Return) && !(node->value() && isFresh(node->value()));
  });
  for (std::size_t next = 0; isAllocator && next < locals.size(); ++next)
    isAllocator = llvm::all_of(locals[next]->uses, keepsItFresh) &&
                  !findIn(function->body, [&](const Node *node) {
                    return node->is(Kind::Declare) && node->decl == locals[next] && node->value() &&
                           !isFresh(node->value());
                  });
  return isAllocator ? result = found : result;
}

} // namespace flatten::analysis

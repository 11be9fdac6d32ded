#include "check/questions/Explanation.h"

#include "facts/Tokens.h"
#include "facts/Tree.h"

#include <llvm/ADT/StringExtras.h>

namespace flatten::checker {
namespace {

constexpr unsigned mostGuardsNoted = 3;
constexpr std::size_t longestQuote = 48;

std::size_t axesInUse(const std::array<Value, 3> &sizes) {
  return sizes[2].term != 1 ? 3 : sizes[1].term != 1 ? 2 : sizes[0].term != 1 ? 1 : 0;
}

std::string quoted(const Node *node) {
  const llvm::StringRef text = spelling(node->range);
  return text.empty() || text.size() > longestQuote || text.contains('\n') ? "this"
                                                                           : "'" + text.str() + "'";
}

std::string subjectOf(const Node *definition) {
  if (definition->is(Kind::Declare))
    return "'" + definition->decl->name + "'";
  if (definition->is(Kind::Return))
    return "the result";
  if (const Decl *parameter = parameterFor(definition); parameter && definition->is(Kind::Literal))
    return "'" + parameter->name + "'";
  return quoted(definition->is(Kind::Assign) ? (*definition)[0] : definition);
}

/// The expression that a definition gives the value of.
const Node *expressionOf(const Node *definition) {
  const bool hasTarget = definition->is(Kind::Declare) || definition->is(Operator::Store);
  return hasTarget && !definition->children.empty() ? definition->children.back() : definition;
}

} // namespace

std::string shapeOf(const std::array<Value, 3> &sizes, const Witness &witness) {
  std::vector<std::string> numbers;
  for (const Value &size : llvm::ArrayRef(sizes).take_front(std::max<size_t>(axesInUse(sizes), 1)))
    numbers.push_back(size.term->isExact ? toString(witness(size.term)) : "?");
  return llvm::join(numbers, " x ");
}

std::string threadOf(const Launch &launch, const KernelRun &run, const Witness &witness,
                     const Substitution &renaming) {
  const auto position = [&](const Axes &indices, const std::array<Value, 3> &sizes) {
    std::size_t count = std::max<std::size_t>(axesInUse(sizes), 1);
    std::vector<std::string> numbers;
    for (const Term &index : indices) {
      numbers.push_back(toString(witness(substitute(index, renaming))));
      count = std::max(count, numbers.back() == "0" ? 0 : numbers.size());
    }
    numbers.resize(count);
    return count == 1 ? numbers.front() : "(" + llvm::join(numbers, ",") + ")";
  };
  std::string thread = "thread " + position(run.threadIndex, launch.block);
  const std::string block = "block " + position(run.blockIndex, launch.grid);
  if (axesInUse(launch.grid) == 0 && block == "block 0")
    return thread;
  return axesInUse(launch.block) == 0 && thread == "thread 0" ? block : thread + " of " + block;
}

std::string threadOf(const Launch &launch, const Deed &deed) {
  return threadOf(launch, {deed.blockIndex, deed.threadIndex}, {});
}

std::string nameOf(const Object &object, const Launch *launch) {
  if (launch && launch->names.contains(&object) && !launch->names.at(&object).empty())
    return launch->names.at(&object);
  return object.name.empty() ? "buffer" : object.name;
}

std::string elementOf(const Launch &launch, const Access &access, const Witness &witness) {
  const Object &object = *access.target.object;
  const Int offset = witness(access.target.offset);
  const std::string name = nameOf(object, &launch);
  if (object.pitched)
    return llvm::formatv("byte {0} in row {1} of '{2}'",
                         witness(remainder(offset, object.pitched->pitch)),
                         floorDivide(offset, object.pitched->pitch), name);
  const Int index = floorDivide(offset, access.bytes());
  if (access.node->is(Kind::Member) || offset % access.bytes() != 0)
    return llvm::formatv("byte {0} of '{1}'", offset, name);
  if (!object.counters.empty())
    return llvm::formatv("element {0} of a row '{1}'", index, name);
  const Type *type = object.declaredType;
  if (type && type->kind != Type::Kind::Array && offset == 0)
    return "'" + name + "'";
  return type && type->element != withoutExtents(type)
             ? llvm::formatv("element {0} of '{1}'", index, name).str()
             : llvm::formatv("{0}[{1}]", name, index).str();
}

const char *verbOf(const Access &access) { return access.writes() ? "writes" : "reads"; }

const std::string &calleeOf(const Transfer &transfer) { return transfer.node->decl->name; }

std::string asOperand(const Node *node) {
  const std::string text(spelling(node->range));
  const bool bindsLoosely = node->is(Kind::Binary) || node->is(Kind::Conditional);
  return bindsLoosely ? "(" + text + ")" : text;
}

Explanation::Explanation(Inquiry &inquiry, Witness witness, std::string name, const Node *node,
                         std::string message)
    : inquiry(inquiry), witness(std::move(witness)),
      diagnostic{Diagnostic::Level::Warning, std::move(name), node->location, std::move(message)} {}

Explanation &Explanation::note(Range where, std::string message) {
  const bool isRepeat = llvm::any_of(diagnostic.notes, [&](const Diagnostic::Note &other) {
    return other.where == where && other.message == message;
  });
  if (where && !isRepeat)
    diagnostic.notes.push_back({where, std::move(message)});
  return *this;
}

Explanation &Explanation::history(const Value &value, unsigned mostNotes) {
  std::vector<const Origin *> definitions;
  forEachOrigin(value, [&](const Origin &origin) {
    if (origin.kind == Origin::Kind::Definition && origin.node->location)
      definitions.push_back(&origin);
    return true;
  });
  // Mistakes are made in computing, more than in naming a number.
  std::ranges::stable_partition(definitions, [](const Origin *origin) {
    return !expressionOf(origin->node)->is(Kind::Literal);
  });
  unsigned noted = 0;
  for (const Origin *definition : definitions) {
    const Range where = definition->node->location;
    const auto isOnLine = [&](Range other) {
      return other.file == where.file && other.line() == where.line();
    };
    const Term &result = definition->result;
    const std::optional<Int> number = witness.valueOf(result.is(Op::Address) ? result[0] : result);
    if (!number || (result.is(Op::Address) && result[0] == 0) || isOnLine(diagnostic.where) ||
        llvm::any_of(diagnostic.notes, [&](const auto &other) { return isOnLine(other.where); }))
      continue;
    note(where, llvm::formatv("{0} {1} {2}", subjectOf(definition->node),
                              result.is(Op::Address) ? "points at byte" : "is", *number));
    if (++noted == mostNotes)
      break;
  }
  return *this;
}

Explanation &Explanation::allocation(const Target &target, const Launch *launch) {
  const Object &object = *target.object;
  const std::optional<Int> size = witness.valueOf(target.size);
  std::string amount = size ? llvm::formatv(" with {0} bytes", *size).str() : "";
  if (const auto &shape = object.pitched)
    amount = llvm::formatv(" with {0}{1} rows of {2} bytes, at a pitch of {3}",
                           shape->hasSlices ? toString(shape->depth) + " slices of " : "",
                           shape->height, shape->width, shape->pitch);
  const std::string name = nameOf(object, launch);
  note(object.where,
       llvm::formatv("{0} is {1} here{2}", name == "buffer" ? "the buffer" : "'" + name + "'",
                     object.declaredType || object.space == Space::Unknown ? "declared"
                                                                           : "allocated",
                     amount));
  return history(object.size, 3);
}

Explanation &Explanation::route(const Access &access) {
  const TermSet used = variablesOf(access.target.position);
  unsigned noted = 0;
  for (const Guard &guard : llvm::reverse(access.guards)) {
    const bool bearsOnAddress = llvm::any_of(variablesOf(guard.condition),
                                             [&](const Term &part) { return used.contains(part); });
    if (bearsOnAddress && noted++ < mostGuardsNoted)
      note(guard.node->location, "this test lets it through");
  }
  for (const Node *call : llvm::reverse(access.calls))
    note(call->location, "called from here");
  return *this;
}

Explanation &Explanation::launch(const Launch &launch) {
  note(launch.node->location,
       llvm::formatv("launched here with a grid of {0} and blocks of {1}",
                     shapeOf(launch.grid, witness), shapeOf(launch.block, witness)));
  for (const Value &size : llvm::concat<const Value>(launch.grid, launch.block))
    history(size, 2);
  return *this;
}

Explanation &Explanation::suggest(const Node *replaced, const std::string &text) {
  if (!replaced->range)
    return *this;
  diagnostic.fixIts.push_back({replaced->range, text});
  return note(replaced->range, "did you mean '" + text + "'?");
}

Explanation &Explanation::suggestRoundingUp(const Origin &division) {
  const Node *node = division.node;
  note(node->location, llvm::formatv("{0} / {1} is rounded down to {2}", division.left.term->value,
                                     divisorOf(division), division.result->value));
  if (node->op != "/" || !(*node)[0]->range || !(*node)[1]->range)
    return *this;
  return suggest(
      node, llvm::formatv("({0} + {1} - 1) / {1}", asOperand((*node)[0]), asOperand((*node)[1])));
}

void Explanation::report(const Node *subject, const Object *object, bool mayBeTableFault) {
  for (const AssumedInput &input : inquiry.trace.inputs)
    note(input.where(),
         llvm::formatv("when {0} is {1}",
                       input.parameter ? "'" + input.parameter->name + "'" : "this input",
                       input.value));
  inquiry.add({std::move(diagnostic), subject, object, mayBeTableFault});
}

void Explanation::report(const Launch &launch, const Access &access) {
  route(access).allocation(access.target, &launch).history(access.address);
  this->launch(launch).report(launch.node, access.target.object);
}

void Explanation::report(const Transfer &transfer) {
  if (transfer.arrayElement != 0)
    note(transfer.node->location,
         llvm::formatv("with a CUDA array, the extent's width counts elements, here of {0} bytes",
                       transfer.arrayElement));
  allocation(transfer.target);
  for (const Value &value : {transfer.width, transfer.height, transfer.depth, transfer.pitch,
                             transfer.sliceHeight, transfer.address})
    history(value, 2);
  report(transfer.node, transfer.target.object, transfer.movesPointers);
}

} // namespace flatten::checker

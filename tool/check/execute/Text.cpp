#include "check/execute/Text.h"

#include "analysis/Expressions.h"
#include "check/execute/Operators.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

namespace flatten::checker {
namespace {

constexpr Int longestText = 4096;
constexpr std::size_t longestNumber = 128;

Value compare(llvm::StringRef a, llvm::StringRef b, bool ignoresCase) {
  return {ignoresCase ? a.compare_insensitive(b) : a.compare(b)};
}

/// Only `%d` and `%s`, as in the name of a file.
std::optional<std::string> format(const LibraryCall &call, std::size_t index) {
  const std::optional<std::string> pattern = textOf(call, index);
  if (!pattern)
    return std::nullopt;
  std::string text;
  for (llvm::StringRef rest = *pattern; !rest.empty();) {
    std::optional<std::string> part;
    if (rest.consume_front("%s")) {
      part = textOf(call, ++index);
    } else if (rest.consume_front("%d")) {
      if (const std::optional<Int> number = call[++index].term.constant())
        part = toString(*number);
    } else if (rest.front() != '%') {
      part = rest.take_front().str();
      rest = rest.drop_front();
    }
    if (!part)
      return std::nullopt;
    text += *part;
  }
  return text;
}

std::optional<Value> runCharacterCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  const llvm::StringRef name = call.name();
  if (name == "sprintf" || name == "snprintf") {
    const std::optional<std::string> text = format(call, name == "sprintf" ? 1 : 2);
    if (!text || (name == "snprintf" && call[1].term.constant() <= Int(text->size())))
      return std::nullopt;
    storeText(machine, {call[0], &charType}, *text);
    return Value{text->size()};
  }
  if (!name.starts_with("str"))
    return std::nullopt;
  const std::optional<std::string> first = textOf(call, 0);
  const std::optional<std::string> second = textOf(call, 1);
  if (second && (name == "strcpy" || (name == "strcat" && first) ||
                 (name == "strncpy" && call[2].term.constant() > Int(second->size())))) {
    storeText(machine, {call[0], &charType}, name == "strcat" ? *first + *second : *second);
    return call[0];
  }
  if (!first)
    return std::nullopt;
  if (name == "strlen")
    return Value{first->size()};
  if (name == "strdup") {
    Value copy{machine.allocate(Space::Host, {first->size() + 1}, call.node)};
    storeText(machine, {copy, &charType}, *first);
    return copy;
  }
  const auto pointerTo = [&](std::size_t position) {
    return Value{position == std::string::npos ? Term(0) : offsetBy(call[0].term, position)};
  };
  if (const std::optional<Int> letter = call[1].term.constant();
      letter > 0 && (name == "strchr" || name == "strrchr"))
    return pointerTo(name == "strchr" ? first->find(static_cast<char>(*letter))
                                      : first->rfind(static_cast<char>(*letter)));
  if (!second)
    return std::nullopt;
  if (name == "strstr")
    return pointerTo(first->find(*second));
  if (name == "strcmp" || name == "strcasecmp")
    return compare(*first, *second, name == "strcasecmp");
  if (const std::optional<Int> most = call[2].term.constant();
      most && (name == "strncmp" || name == "strncasecmp"))
    return compare(first->substr(0, *most), second->substr(0, *most), name == "strncasecmp");
  return std::nullopt;
}

/// The arguments that are not the allocator.
std::size_t countOfOperands(const LibraryCall &call) {
  return llvm::count_if(argumentsOf(call.node), [](const Node *argument) {
    return !llvm::StringRef(argument->type->name).starts_with("std::allocator");
  });
}

bool isText(const Type *type) {
  return isString(type) ||
         (type && type->element && type->element->size == 1 && type->kind != Type::Kind::Vector);
}

/// `find`, `rfind`, `substr` and reading one character.
std::optional<Value> searchOrCut(const LibraryCall &call, const std::string &text) {
  const std::string &name = call.function->name;
  const std::optional<Int> first = call[0].term.constant();
  const std::optional<Int> second = call[1].term.constant();
  if ((name == "operator[]" || name == "at") && first && *first <= Int(text.size()) &&
      analysis::accessOf(call.node) == analysis::Access::Read)
    return call.returning({text.c_str()[*first]});
  if (call.arguments.size() != 2 || !second)
    return std::nullopt;
  if (name == "substr" && first && *first <= Int(text.size())) {
    const Place result = call.machine.createVariable(call.function->type, call.node);
    storeText(call.machine, result, text.substr(*first, *second));
    return result.address;
  }
  const std::optional<std::string> wanted =
      first ? std::string(1, static_cast<char>(*first)) : textOf(call, 0);
  if (!wanted || (name != "find" && name != "rfind"))
    return std::nullopt;
  return Value{name == "find" ? text.find(*wanted, *second) : text.rfind(*wanted, *second)};
}

std::optional<Value> runStringMethod(const LibraryCall &call) {
  Machine &machine = call.machine;
  const std::string &name = call.function->name;
  const Place string = call.object();
  const Place characters{call.self, &pointerType};
  const bool takesText = countOfOperands(call) == 1 && isText(call.argumentNode(0)->converted);
  if (call.function->isConstructor && countOfOperands(call) == 0) {
    storeText(machine, string, "");
    return Value{};
  }
  if (takesText && (call.function->isConstructor || name == "operator=")) {
    // One that is made from an assumed argument holds that argument's address.
    if (const std::optional<std::string> text = textOf(call, 0))
      storeText(machine, string, *text);
    else if (const auto target = machine.targetOf(charactersOf(call, 0)))
      machine.store(characters, call.environment.arguments.contains(target->object)
                                    ? Value{charactersOf(call, 0)}
                                    : machine.unknown());
    else
      machine.store(characters, machine.unknown());
    return call.self;
  }
  if (name == "c_str")
    return machine.load(characters);
  const std::optional<std::string> text = textAt(machine, machine.load(characters).term);
  const std::optional<std::string> other = takesText ? textOf(call, 0) : std::nullopt;
  if (!text)
    return std::nullopt;
  if (name == "size" || name == "length" || name == "empty")
    return name == "empty" ? Value{text->empty()} : Value{text->size()};
  if (std::optional<Value> result = searchOrCut(call, *text))
    return result;
  if (other && name == "compare")
    return compare(*text, *other, false);
  if (!other || (name != "operator+=" && name != "append"))
    return std::nullopt;
  storeText(machine, string, *text + *other);
  return call.self;
}

std::optional<Value> runStringOperator(const LibraryCall &call) {
  if (call.arguments.size() != 2 || !isText(call.argumentNode(0)->converted) ||
      !isText(call.argumentNode(1)->converted))
    return std::nullopt;
  const std::string &name = call.function->name;
  const std::optional<std::string> first = textOf(call, 0);
  const std::optional<std::string> second = textOf(call, 1);
  if (!first || !second)
    return std::nullopt;
  if (name == "operator==" || name == "operator!=")
    return Value{(first == second) == (name == "operator==")};
  if (name != "operator+")
    return std::nullopt;
  const Place result = call.machine.createVariable(call.function->type, call.node);
  storeText(call.machine, result, *first + *second);
  return result.address;
}

} // namespace

Term createText(Machine &machine, const std::string &text, Range where) {
  const Term address = machine.create({.space = machine.device ? Space::Private : Space::Host,
                                       .name = "a string",
                                       .where = where,
                                       .declaredType = &charType,
                                       .size = {text.size() + 1},
                                       .isText = true});
  machine.memory.fill(address->value, 0, text.size() + 1, text + '\0');
  return address;
}

std::optional<std::string> textAt(Machine &machine, const Term &pointer) {
  const std::optional<Target> target = machine.targetOf(pointer);
  if (!target || !target->position.constant())
    return std::nullopt;
  std::string text;
  for (Int index = 0; index < longestText; ++index) {
    const std::optional<Value> letter =
        machine.memory.read(target->object->id, target->position->value + index, 1, machine.path);
    const std::optional<Int> code =
        letter ? simplifyWhere(machine.path, letter->term).constant() : std::nullopt;
    if (!code)
      return std::nullopt;
    if (*code == 0)
      return text;
    text += static_cast<char>(*code);
  }
  return std::nullopt;
}

bool isString(const Type *type) {
  return type && type->isLibrary && type->kind == Type::Kind::Record &&
         (llvm::StringRef(type->name).starts_with("std::basic_string<char") ||
          llvm::StringRef(type->name).starts_with("std::__cxx11::basic_string<char"));
}

Term charactersOf(const LibraryCall &call, std::size_t index) {
  return index < call.arguments.size() && isString(call.argumentNode(index)->converted)
             ? call.machine.load({call.arguments[index], &pointerType}).term
             : call[index].term;
}

std::optional<std::string> textOf(const LibraryCall &call, std::size_t index) {
  return textAt(call.machine, charactersOf(call, index));
}

void storeText(Machine &machine, const Place &place, const std::string &text) {
  if (isString(place.type))
    machine.store({place.address, &pointerType}, {createText(machine, text)});
  else
    machine.fillWith(place.address.term, text + '\0', text.size() + 1);
}

std::optional<Term> consumeNumber(llvm::StringRef &text, const Type *type, int base) {
  const llvm::StringRef start = text.ltrim();
  const std::string head = start.take_front(longestNumber).str();
  char *end = nullptr;
  Term number;
  if (isFloating(type))
    number = rounded(std::strtod(head.c_str(), &end), type);
  else if (isInteger(type))
    number = wrap(type->isSigned ? Int(std::strtoll(head.c_str(), &end, base))
                                 : Int(std::strtoull(head.c_str(), &end, base)),
                  rangeOf(type));
  if (!end || end == head.c_str())
    return std::nullopt;
  text = start.drop_front(end - head.c_str());
  return number;
}

std::optional<Value> runTextCall(const LibraryCall &call) {
  if (call.name().starts_with("std::basic_string::"))
    return isString(call.function->record) ? runStringMethod(call) : std::nullopt;
  return call.name().starts_with("std::operator") ? runStringOperator(call)
                                                  : runCharacterCall(call);
}

} // namespace flatten::checker

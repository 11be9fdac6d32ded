#include "ptx/Parser.h"

#include "ptx/Decoder.h"
#include "ptx/Tokens.h"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace standin::ptx {
namespace {

Bits numberFrom(std::string_view token) {
  // 0f and 0d introduce the bits of a float and of a double.
  if (token.starts_with("0f") || token.starts_with("0d") || token.starts_with("0F") ||
      token.starts_with("0D"))
    return std::stoull(std::string(token.substr(2)), nullptr, 16);
  return std::stoull(std::string(token), nullptr, 0);
}

/// Reserves an aligned part of a growing area.
Slot reserve(std::size_t &areaBytes, std::size_t size, std::size_t alignment) {
  const Slot slot{(areaBytes + alignment - 1) / alignment * alignment, size};
  areaBytes = slot.offset + size;
  return slot;
}

struct Declaration {
  std::string_view name;
  std::size_t elementBytes = 1, count = 1, alignment = 8;
  bool managed = false;

  std::size_t bytes() const { return elementBytes * count; }
};

class Parser {
public:
  Parser(std::string_view text, Module &module, Memory &memory)
      : tokens(text), module(module), memory(memory) {}

  void parseModule() {
    while (!tokens.peek().empty()) {
      if (tokens.accept(".visible") || tokens.accept(".extern") || tokens.accept(".weak"))
        continue;
      if (tokens.accept(".entry") || tokens.accept(".func"))
        parseFunction();
      else if (tokens.accept(".section"))
        tokens.skipPast("}");
      else
        parseDirective();
    }
  }

private:
  Declaration parseDeclaration() {
    Declaration declared;
    while (tokens.peek().starts_with('.')) {
      const std::string_view word = tokens.take();
      if (word == ".align") {
        declared.alignment = numberFrom(tokens.take());
      } else if (word == ".attribute") {
        tokens.expect("(");
        declared.managed = tokens.accept(".managed");
        tokens.skipPast(")");
      } else if (const auto type = typeNamed(word.substr(1))) {
        declared.elementBytes = type->bytes();
      }
    }
    declared.alignment = std::max(declared.alignment, declared.elementBytes);
    declared.name = tokens.take();
    if (tokens.accept("[")) {
      declared.count = tokens.peek() == "]" ? 0 : numberFrom(tokens.take());
      tokens.expect("]");
    }
    return declared;
  }

  void parseGlobalVariable() {
    const Declaration declared = parseDeclaration();
    const Origin origin = declared.managed ? Origin::ManagedVariable : Origin::Variable;
    const Allocation *variable = memory.allocate(origin, declared.bytes());
    module.variables.emplace(declared.name, variable);
    moduleNames[declared.name] = {.offset = variable->start};
    if (!tokens.accept("="))
      return;
    std::byte *element = variable->bytes;
    for (const Operand &value : parseGroup()) {
      std::memcpy(element, &value.offset, declared.elementBytes);
      element += declared.elementBytes;
    }
  }

  void parseSharedVariable() {
    const Declaration declared = parseDeclaration();
    moduleNames[declared.name] = {
        .offset = declared.count == 0
                      ? dynamicSharedOffset
                      : reserve(module.sharedBytes, declared.bytes(), declared.alignment).offset};
  }

  Slot parseFrameVariable() {
    const Declaration declared = parseDeclaration();
    const Slot slot = reserve(function.frameBytes, declared.bytes(), declared.alignment);
    localNames[declared.name] = {frameRegister, slot.offset};
    return slot;
  }

  /// Registers need no declaration here, and pragmas and prototypes no attention.
  void parseDirective() {
    if (tokens.accept(".global") || tokens.accept(".const"))
      parseGlobalVariable();
    else if (tokens.accept(".shared"))
      parseSharedVariable();
    else if (tokens.accept(".local") || tokens.accept(".param"))
      parseFrameVariable();
    tokens.skipPast(";");
  }

  void parseFunction() {
    function = {.module = &module};
    localNames.clear();
    for (const std::string_view name : fixedRegisters)
      addRegister(name);
    localNames["%clock64"] = localNames["%globaltimer"] = addRegister("%clock");

    if (tokens.accept("(")) {
      function.result = parseFrameVariable();
      tokens.expect(")");
    }
    const std::string_view name = tokens.take();
    function.name = name;
    Function &stored = module.functions[function.name];
    moduleNames[name] = {.offset = addressOf(&stored)};
    if (tokens.accept("("))
      for (; !tokens.accept(")"); tokens.accept(","))
        function.parameters.push_back(parseFrameVariable());

    while (!tokens.peek().empty() && tokens.peek() != "{" && tokens.peek() != ";")
      tokens.take(); // Tuning hints, such as .maxntid.
    if (!tokens.accept(";"))
      parseBlock();
    stored = std::move(function);
  }

  void parseBlock() {
    tokens.expect("{");
    while (!tokens.accept("}")) {
      if (tokens.peek() == "{")
        parseBlock();
      else if (tokens.peek().starts_with('.') && tokens.peek() != ".branchtargets")
        parseDirective();
      else
        parseLabelOrInstruction();
    }
  }

  void parseLabelOrInstruction() {
    const Operand guard = tokens.accept("@") ? parseOperand() : Instruction().guard;
    const std::string_view name = tokens.take();
    if (tokens.accept(":")) {
      const unsigned label = lookUp(name).index;
      function.registers[label] = function.code.size();
      return;
    }
    std::vector<Group> groups;
    while (tokens.peek() != ";" && (groups.empty() || tokens.accept(",")))
      groups.push_back(parseGroup());
    tokens.expect(";");
    function.code.push_back(decode(name, groups));
    function.code.back().guard = guard;
  }

  /// One operand, `a|b`, `{a, b}` or `(a, b)`.
  Group parseGroup() {
    Group group;
    if (tokens.accept("{") || tokens.accept("(")) {
      for (; !tokens.accept("}") && !tokens.accept(")"); tokens.accept(","))
        group.push_back(parseOperand());
      return group;
    }
    do
      group.push_back(parseOperand());
    while (tokens.accept("|"));
    return group;
  }

  Operand parseOperand() {
    Operand operand = parseTerm();
    while (tokens.accept("+"))
      operand.offset += parseTerm().offset;
    return operand;
  }

  Operand parseTerm() {
    if (tokens.accept("["))
      return parseOperandBefore("]");
    if (tokens.accept("generic") && tokens.accept("("))
      return parseOperandBefore(")");
    if (tokens.accept("-"))
      return {.offset = -parseTerm().offset};
    if (tokens.accept("!"))
      return {parseTerm().index, 1}; // A predicate is the lowest bit, which adding one flips.
    const std::string_view word = tokens.take();
    if (!word.empty() && std::isdigit(static_cast<unsigned char>(word.front())))
      return {.offset = numberFrom(word)};
    return lookUp(word);
  }

  Operand parseOperandBefore(std::string_view closer) {
    const Operand operand = parseOperand();
    tokens.skipPast(closer);
    return operand;
  }

  Operand lookUp(std::string_view name) {
    for (const auto *names : {&localNames, &moduleNames})
      if (const auto found = names->find(name); found != names->end())
        return found->second;
    return addRegister(name);
  }

  Operand addRegister(std::string_view name) {
    function.registers.push_back(0);
    return localNames[name] = {static_cast<unsigned>(function.registers.size() - 1)};
  }

  Tokens tokens;
  Module &module;
  Memory &memory;
  Function function;
  std::map<std::string_view, Operand> moduleNames, localNames;
};

} // namespace

std::unique_ptr<Module> parse(std::string_view text, Memory &memory) {
  auto module = std::make_unique<Module>();
  Parser(text, *module, memory).parseModule();
  return module;
}

} // namespace standin::ptx

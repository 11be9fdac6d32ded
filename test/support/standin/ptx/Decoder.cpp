#include "ptx/Decoder.h"

#include "ptx/Operations.h"

#include <algorithm>
#include <cfenv>
#include <ranges>
#include <utility>

namespace standin::ptx {
namespace {

template <class Value>
std::optional<Value> lookUp(const std::map<std::string_view, Value> &table, std::string_view key) {
  const auto found = table.find(key);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

/// The opcode, then its modifiers.
std::vector<std::string_view> partsOf(std::string_view name) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(name, '.'))
    parts.emplace_back(part.begin(), part.end());
  return parts;
}

void applyModifiers(Instruction &instruction, const std::vector<std::string_view> &parts) {
  static const std::map<std::string_view, Space> spaces{
      {"shared", Space::Shared}, {"local", Space::Local}, {"param", Space::Local}};
  static const std::map<std::string_view, int> roundings{
      {"rz", FE_TOWARDZERO}, {"rzi", FE_TOWARDZERO}, {"rm", FE_DOWNWARD},
      {"rmi", FE_DOWNWARD},  {"rp", FE_UPWARD},      {"rpi", FE_UPWARD}};
  instruction.rounding = FE_TONEAREST;
  bool typed = false;
  for (const std::string_view part : parts) {
    instruction.space = lookUp(spaces, part.substr(0, part.find(':'))).value_or(instruction.space);
    instruction.rounding = lookUp(roundings, part).value_or(instruction.rounding);
    if (const auto type = typeNamed(part)) {
      instruction.type = *type;
      if (!std::exchange(typed, true))
        instruction.resultType = *type;
    }
  }
}

/// The operation of "mul.lo.s32" is "mul.lo", that of "add.rn.f32" is "add".
Operation arithmeticOf(const std::vector<std::string_view> &parts, Type type) {
  if (parts.size() > 1)
    if (const Operation refined =
            findOperation(std::string(parts[0]) + '.' + std::string(parts[1]), type))
      return refined;
  return findOperation(parts[0], type);
}

/// The operation of "atom.global.add.u32" is "add".
Operation atomicOperationOf(const std::vector<std::string_view> &parts, Type type) {
  for (const std::string_view part : parts)
    if (const Operation operation = findOperation(part, type))
      return operation;
  return nullptr;
}

Action actionOf(std::string_view opcode, const std::vector<Group> &groups) {
  static const std::map<std::string_view, Action> actions{
      {"ld", Action::Load},         {"ldu", Action::Load},         {"st", Action::Store},
      {"atom", Action::Atomic},     {"red", Action::Atomic},       {"bra", Action::Branch},
      {"brx", Action::BranchTable}, {"call", Action::Call},        {"ret", Action::Return},
      {"exit", Action::Exit},       {"bar", Action::Barrier},      {"barrier", Action::Barrier},
      {"shfl", Action::Warp},       {"vote", Action::Warp},        {"membar", Action::Nothing},
      {"fence", Action::Nothing},   {"prefetch", Action::Nothing}, {"nanosleep", Action::Nothing},
      {"", Action::Nothing}};
  if (opcode == "mov" && groups[1][0].index == clockRegister)
    return Action::ReadClock;
  if (opcode == "mov" && groups[0].size() > 1)
    return Action::Unpack;
  if (opcode == "mov" && groups[1].size() > 1)
    return Action::Pack;
  return lookUp(actions, opcode).value_or(Action::Compute);
}

bool hasResult(const Instruction &instruction, const std::vector<Group> &groups) {
  switch (instruction.action) {
  case Action::Compute:
  case Action::ReadClock:
  case Action::Pack:
  case Action::Unpack:
  case Action::Load:
    return !groups.empty();
  case Action::Atomic:
    return instruction.has("atom");
  case Action::Warp:
    return !instruction.has("warp");
  case Action::Call:
    // A result is a slot of the frame; a callee never is.
    return groups[0][0].index == frameRegister;
  default:
    return false;
  }
}

bool isSupported(const Instruction &instruction) {
  // Half precision, carries, reducing barriers and comparisons combined with a predicate.
  for (const std::string_view modifier : {"f16", "f16x2", "bf16", "bf16x2", "b128", "cc"})
    if (instruction.has(modifier))
      return false;
  if (instruction.action == Action::Barrier)
    return instruction.has("sync");
  if (instruction.has("setp") && (instruction.inputs.size() > 2 || instruction.results.size() > 1))
    return false;
  const bool computes =
      instruction.action == Action::Compute || instruction.action == Action::Atomic;
  return !computes || instruction.operation;
}

} // namespace

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::any_of(std::views::split(name, '.'),
                             [&](auto part) { return std::ranges::equal(part, modifier); });
}

std::optional<Type> typeNamed(std::string_view modifier) {
  static const std::map<std::string_view, Type::Kind> kinds{
      {"b", Type::Unsigned}, {"u", Type::Unsigned}, {"s", Type::Signed}, {"f", Type::Float}};
  static const std::map<std::string_view, unsigned> widths{
      {"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}};
  if (modifier == "pred")
    return Type{Type::Unsigned, 1};
  if (const auto kind = lookUp(kinds, modifier.substr(0, 1)))
    if (const auto bits = lookUp(widths, modifier.substr(1)))
      return Type{*kind, *bits};
  return std::nullopt;
}

Instruction decode(std::string_view name, std::vector<Group> groups) {
  const std::vector<std::string_view> parts = partsOf(name);
  Instruction instruction{.name = std::string(name), .action = actionOf(parts[0], groups)};
  applyModifiers(instruction, parts);
  if (instruction.has("warp"))
    instruction.action = Action::Warp;
  if (instruction.action == Action::Compute)
    instruction.operation = arithmeticOf(parts, instruction.type);
  if (instruction.action == Action::Atomic)
    instruction.operation = atomicOperationOf(parts, instruction.type);
  instruction.polls =
      instruction.has("atom") ||
      (instruction.action == Action::Load &&
       (instruction.has("volatile") || instruction.has("acquire") || instruction.has("relaxed")));

  if (hasResult(instruction, groups)) {
    instruction.results = groups.front();
    groups.erase(groups.begin());
  }
  for (const Group &group : groups)
    instruction.inputs.insert(instruction.inputs.end(), group.begin(), group.end());
  if (!isSupported(instruction))
    instruction.action = Action::Unsupported;
  return instruction;
}

} // namespace standin::ptx

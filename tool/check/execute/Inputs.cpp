// Numbers from the command line, from standard input and from `rand`. A witness needs only one run
// that the program can make, so what the user has not given is assumed, and every finding names it.
#include "check/execute/Text.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

/// Null entries after the last argument: parsing one shows that the program needs more.
constexpr unsigned missingArguments = 16;

/// `atoi`, `strtol`, `std::stoi` and their like.
std::optional<Value> parseNumber(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Type *type = call.function->type;
  const Term characters = charactersOf(call, 0);
  const bool givesEnd = call.arguments.size() > 1 && call[1].term != 0;
  const std::optional<std::string> text = textAt(machine, characters);
  const std::optional<Int> base = call.arguments.size() > 2 ? call[2].term.constant() : 10;
  if (!text || !base) {
    std::optional<Value> number =
        isInteger(type) ? numberOfArgument(call, characters) : std::nullopt;
    // `int n = atof(argv[1]);`
    if (isFloating(type) && isInteger(withCasts(call.node)->converted))
      if (const std::optional<Value> size = numberOfArgument(call, characters))
        number = Value{real(static_cast<double>(size->term->value))};
    if (number && givesEnd)
      machine.store(call.pointee(1), call.name().starts_with("std::sto")
                                         ? machine.unknown()
                                         : Value{createText(machine, "")});
    return number;
  }
  llvm::StringRef rest = *text;
  const std::optional<Term> number = consumeNumber(rest, type, static_cast<int>(*base));
  const std::size_t length = text->size() - rest.size();
  if (!number && call.name().starts_with("std::sto"))
    return std::nullopt;
  if (givesEnd)
    machine.store(call.pointee(1),
                  {isPointer(call.pointee(1).type) ? offsetBy(characters, length) : Term(length)});
  return Value{number.value_or(isFloating(type) ? real(0) : Term(0))};
}

/// Only single numbers are taken for sizes. Those that a loop reads are data.
bool readNumber(const LibraryCall &call, std::size_t index) {
  Machine &machine = call.machine;
  const Place place = call.pointee(index);
  const bool isSize =
      isInteger(place.type) && place.type->size >= 4 && machine.records() && machine.loopDepth == 0;
  if (isSize)
    machine.store(place, {call.environment.takeInput(machine, call.argumentNode(index))});
  return isSize;
}

bool readsStandardInput(const Node *call) {
  while (call->is(Kind::Call) && call->hasObject)
    call = (*call)[0];
  return call->is(Kind::Ref) && call->decl->qualifiedName == "std::cin";
}

// The generator of the GNU C library: each number is the sum of those 3 and 31 places before it.
constexpr std::size_t shortLag = 3;
constexpr std::size_t longLag = 31;

std::uint32_t advance(std::vector<std::uint32_t> &state) {
  const std::uint32_t next = state[state.size() - longLag] + state[state.size() - shortLag];
  state.erase(state.begin());
  state.push_back(next);
  return next >> 1;
}

std::vector<std::uint32_t> seeded(std::uint32_t seed) {
  std::vector<std::uint32_t> state{seed == 0 ? 1 : seed};
  while (state.size() < longLag)
    state.push_back(
        remainder(Int(16807) * static_cast<std::int32_t>(state.back()), INT32_MAX)->value);
  for (std::size_t index = 0; index < shortLag; ++index)
    state.push_back(state[index]);
  for (std::size_t index = 0; index < 10 * longLag; ++index)
    advance(state);
  return state;
}

std::optional<Value> runRandomCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  auto &state = call.environment.random;
  const bool seeds = call.name() == "srand";
  if (!seeds && call.name() != "rand")
    return std::nullopt;
  if (machine.records() && (!machine.isConcrete() || machine.path != 1))
    state.reset();
  else if (machine.records() && seeds) // The time may give any seed.
    state = seeded(call[0].term.constant().value_or(1));
  if (seeds || !state)
    return machine.unknown();
  if (!machine.records()) {
    ++machine.losses.reads;
    return machine.unknown();
  }
  if (state->empty())
    state = seeded(1);
  return Value{advance(*state)};
}

} // namespace

std::optional<Value> numberOfArgument(const LibraryCall &call, const Term &text) {
  Machine &machine = call.machine;
  Environment &environment = call.environment;
  const std::optional<Target> target = machine.targetOf(text);
  if (text == 0)
    machine.stop(Trace::End::NeedsArguments);
  if (!target)
    return std::nullopt;
  const auto argument = environment.arguments.find(target->object);
  if (argument == environment.arguments.end() || !machine.isConcrete() || target->offset != 0)
    return std::nullopt;
  if (!argument->second)
    argument->second = environment.takeInput(machine, call.node);
  return Value{*argument->second};
}

Term Environment::createAssumedArgument(Machine &machine) {
  const Term text =
      machine.create({.declaredType = &pointerType, .size = machine.unknown(), .isText = true});
  arguments.try_emplace(&machine.objectAt(text));
  return text;
}

Value Environment::createArguments(Machine &machine) {
  const std::size_t count = scenario.words ? scenario.words->size() + 1 : scenario.argumentCount;
  const Place table{{machine.create({.declaredType = &pointerType, .size = machine.unknown()})},
                    &pointerType};
  machine.zero(table.address.term, (count + missingArguments) * pointerType.size);
  for (std::size_t index = 0; index < count; ++index) {
    const Term text = index == 0       ? createText(machine, "program")
                      : scenario.words ? createText(machine, (*scenario.words)[index - 1])
                      : index + 2 == count && !scenario.flag.empty()
                          ? createText(machine, scenario.flag)
                          : createAssumedArgument(machine);
    machine.store(table.at(index * pointerType.size, &pointerType), {text});
  }
  // Before any trial, which would undo their first values.
  for (const char *name : {"optind", "optarg", "optopt", "opterr", "optpos"}) {
    const Type *type = llvm::StringRef(name) == "optarg" ? &pointerType : &intType;
    const Term address = machine.create({.name = name, .declaredType = type, .size = {type->size}});
    machine.store({{address}, type}, {llvm::StringRef(name) == "optind"});
    libraryVariables[name] = address;
  }
  return table.address;
}

Value Environment::addressOfLibraryVariable(Machine &machine, llvm::StringRef name) {
  const auto found = libraryVariables.find(name);
  return found == libraryVariables.end() ? machine.unknown() : Value{found->second};
}

Int Environment::takeInput(Machine &machine, const Node *node, const Decl *parameter) const {
  std::vector<AssumedInput> &taken = machine.trace.inputs;
  taken.push_back({node, scenario.inputs[taken.size() % scenario.inputs.size()], parameter});
  return taken.back().value;
}

std::optional<Value> runInputCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  const llvm::StringRef name = call.name();
  if (llvm::is_contained({"atoi", "atol", "atoll", "atof", "strtol", "strtoll", "strtoul",
                          "strtoull", "strtod", "strtof", "std::stoi", "std::stol", "std::stoll",
                          "std::stoul", "std::stoull", "std::stof", "std::stod"},
                         name))
    return parseNumber(call);
  if (name == "sscanf" && call.arguments.size() == 3 && isInteger(call.pointee(2).type))
    if (const std::optional<Value> number = numberOfArgument(call, call[0].term)) {
      machine.store(call.pointee(2), *number);
      return Value{1};
    }
  if (name == "scanf") {
    for (std::size_t index = 1; index < call.arguments.size(); ++index)
      if (!readNumber(call, index))
        machine.escape(call.arguments[index].term);
    return Value{call.arguments.size() - 1};
  }
  if (name == "std::basic_istream::operator>>" && readsStandardInput(call.node) &&
      readNumber(call, 0))
    return machine.unknown();
  return runRandomCall(call);
}

} // namespace flatten::checker

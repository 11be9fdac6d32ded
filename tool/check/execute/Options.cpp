// `getopt` and `getopt_long`. Their state lies in the program's memory, so that trials undo it.
#include "check/execute/Text.h"

namespace flatten::checker {
namespace {

constexpr Int noMoreOptions = -1;
constexpr Int mostLongOptions = 256;

class OptionParser {
public:
  explicit OptionParser(const LibraryCall &call) : call(call), machine(call.machine) {}

  /// Empty if something is not known.
  std::optional<Int> next() {
    const std::optional<std::string> letters = textOf(call, 2);
    const std::optional<Int> argc = call[0].term.constant();
    const std::optional<Int> optind = machine.load(state("optind")).term.constant();
    const std::optional<Int> optpos = machine.load(state("optpos")).term.constant();
    if (!letters || !argc || !optind || !optpos || llvm::StringRef(*letters).starts_with("-"))
      return std::nullopt;
    known = *letters;
    count = *argc;
    index = std::max<Int>(*optind, 1);
    position = *optpos;
    const std::optional<Int> result = call.environment.scenario.words ? parse() : assume();
    machine.store(state("optind"), {index});
    machine.store(state("optpos"), {position});
    return result;
  }

  void forget() {
    for (const char *name : {"optind", "optpos", "optarg", "optopt"})
      machine.store(state(name), machine.unknown());
    ++machine.losses.reads;
  }

private:
  /// `optpos` is the place within a word of several options, which the C library keeps to itself.
  Place state(llvm::StringRef name) const {
    return {call.environment.addressOfLibraryVariable(machine, name),
            name == "optarg" ? &pointerType : &intType};
  }
  Place entry(Int number) const {
    return Place{call[1]}.at(number * pointerType.size, &pointerType);
  }
  Term word(Int number) const { return machine.load(entry(number)).term; }

  /// Assumed arguments are numbers, and so no options.
  std::optional<Int> assume() {
    const std::size_t colon = known.find(':', std::max<Int>(position, 1));
    if (!call.environment.scenario.triesOptions || colon == std::string::npos)
      return noMoreOptions;
    position = known.find_first_not_of(':', colon) == std::string::npos
                   ? known.size()
                   : known.find_first_not_of(':', colon);
    machine.store(state("optarg"), {call.environment.createAssumedArgument(machine)});
    return known[colon - 1];
  }

  /// Moves the word in front of the operands that were skipped for it.
  void bringForward(Int from, Int to) const {
    const Term moved = word(from);
    for (; from > to; --from)
      machine.store(entry(from), {word(from - 1)});
    machine.store(entry(to), {moved});
  }

  std::optional<Int> parse() {
    std::optional<std::string> text;
    for (found = index; found < count; ++found) {
      text = textAt(machine, word(found));
      if (!text)
        return std::nullopt;
      if (text->size() > 1 && text->front() == '-')
        break;
      if (known.starts_with('+'))
        return noMoreOptions;
    }
    if (found >= count || !text)
      return noMoreOptions;
    if (*text == "--") {
      bringForward(found, index++);
      return noMoreOptions;
    }
    return text->starts_with("--") && call.arguments.size() > 3 ? parseLong(text->substr(2))
                                                                : parseShort(*text);
  }

  /// Leaves the word, and takes the option's value from within it or from the next.
  bool finishWord(std::size_t valueAt, bool needsValue) {
    position = 0;
    machine.store(state("optarg"), {valueAt != 0 ? offsetBy(word(found), valueAt) : Term(0)});
    bringForward(found, index++);
    if (valueAt != 0 || !needsValue)
      return true;
    if (found + 1 >= count)
      return false;
    machine.store(state("optarg"), {word(found + 1)});
    bringForward(found + 1, index++);
    return true;
  }

  std::optional<Int> parseShort(const std::string &text) {
    position = std::clamp<Int>(position, 1, text.size() - 1);
    const char letter = text[position++];
    const std::size_t listed = letter == ':' ? std::string::npos : known.find(letter);
    const llvm::StringRef marks = llvm::StringRef(known).substr(listed).substr(1);
    const bool hasMore = position < Int(text.size());
    machine.store(state("optopt"), {letter});
    if (!marks.starts_with(":") && !hasMore)
      finishWord(0, false);
    else if (marks.starts_with(":") &&
             !finishWord(hasMore ? position : 0, !marks.starts_with("::")))
      return known.starts_with(':') ? ':' : '?';
    return listed == std::string::npos ? '?' : letter;
  }

  std::optional<Int> parseLong(const std::string &text) {
    const std::string name = text.substr(0, text.find('='));
    const Place options = call.pointee(3);
    for (Int number = 0; number < mostLongOptions; ++number) {
      const Place option = options.at(number * options.type->size, options.type);
      const auto field = [&](const char *member) {
        return machine.load(option.member(member)).term;
      };
      // The end of the list too: an abbreviation is not followed.
      const std::optional<std::string> listed = textAt(machine, field("name"));
      if (!listed)
        return std::nullopt;
      if (*listed != name)
        continue;
      if (!finishWord(name == text ? 0 : name.size() + 3, field("has_arg") == 1))
        return '?';
      if (call[4].term != 0)
        machine.store(call.pointee(4), {number});
      if (field("flag") == 0)
        return field("val").constant();
      machine.store({{field("flag")}, &intType}, {field("val")});
      return 0;
    }
    return std::nullopt;
  }

  const LibraryCall &call;
  Machine &machine;
  std::string known;
  Int count = 0;
  Int index = 0;
  Int position = 0;
  Int found = 0;
};

} // namespace

std::optional<Value> runOptionCall(const LibraryCall &call) {
  if (call.name() != "getopt" && call.name() != "getopt_long")
    return std::nullopt;
  OptionParser parser(call);
  if (const std::optional<Int> result = parser.next())
    return Value{*result};
  parser.forget();
  if (call.arguments.size() <= 3)
    return call.machine.unknown();
  call.machine.escape(call[3].term, false);
  call.machine.escape(call[4].term);
  return call.machine.unknown();
}

} // namespace flatten::checker

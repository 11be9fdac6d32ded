// Reading files and strings, through `FILE *` and `std::istream`. A stream is an object that holds
// its position and whether it has ended, so that branches and trials treat those as any variable.
// A C++ stream holds that object's address.
#include "check/execute/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdio>
#include <ios>

namespace flatten::checker {
namespace {

constexpr std::uint64_t largestFile = 256 << 20;

void complain(const LibraryCall &call, std::string message) {
  if (call.machine.records())
    call.machine.trace.fileProblems.push_back({call.node, std::move(message)});
}

Value createStream(const LibraryCall &call, std::string name, std::string contents) {
  Machine &machine = call.machine;
  const Term address =
      machine.create({.name = std::move(name), .declaredType = &sizeType, .size = {16}});
  machine.zero(address, 16);
  call.environment.streams[&machine.objectAt(address)] = std::move(contents);
  return {address};
}

/// Gives an Unknown if the file is not read.
Value openFile(const LibraryCall &call) {
  const std::optional<std::string> path = textOf(call, 0);
  if (!call.environment.scenario.words || !call.machine.isConcrete() || !path) {
    ++call.machine.losses.reads;
    return call.machine.unknown();
  }
  // A pipe or a device may never end.
  llvm::sys::fs::file_status status;
  const std::error_code error = llvm::sys::fs::status(*path, status);
  std::string problem = error ? error.message() : "it is no regular file of at most 256 MiB";
  if (!error && llvm::sys::fs::is_regular_file(status) && status.getSize() <= largestFile) {
    const auto buffer = llvm::MemoryBuffer::getFile(*path);
    if (buffer)
      return createStream(call, *path, (*buffer)->getBuffer().str());
    problem = buffer.getError().message();
  }
  complain(call, "cannot read '" + *path + "': " + problem);
  return call.machine.unknown();
}

/// One call's view of a stream whose position is known.
class Reader {
public:
  static std::optional<Reader> at(const LibraryCall &call, const Term &stream) {
    const std::optional<Target> target = call.machine.targetOf(stream);
    const auto &streams = call.environment.streams;
    const auto found = target ? streams.find(target->object) : streams.end();
    if (found == streams.end())
      return std::nullopt;
    const Place position{{stream}, &sizeType};
    const std::optional<Int> offset = call.machine.load(position).term.constant();
    if (offset)
      return Reader(call, position, found->first->name, found->second, *offset);
    ++call.machine.losses.reads;
    return std::nullopt;
  }

  llvm::StringRef all;
  llvm::StringRef rest;

  std::size_t offset() const { return all.size() - rest.size(); }
  /// 0, or 1 at the end, with this bit if a read has failed there.
  static constexpr Int failed = 2;
  Value state() const { return call.machine.load(position.at(8, &sizeType)); }
  Value finish(const Term &result, bool reachesEnd = false) const {
    call.machine.store(position, {offset()});
    call.machine.store(position.at(8, &sizeType), {reachesEnd});
    return {result};
  }
  /// The end of a file may well end a loop. Anything else is not what the program expects.
  std::optional<Value> fail(const Term &result) const {
    if (rest.trim().empty() && call.machine.loopDepth != 0 && (!all.empty() || name.empty())) {
      finish(result);
      call.machine.store(position.at(8, &sizeType), {failed | 1});
      return Value{result};
    }
    if (!name.empty())
      complain(call, "'" + name + "' does not hold what is read here, at byte " +
                         std::to_string(offset()));
    call.machine.store(position, call.machine.unknown());
    return std::nullopt;
  }

private:
  Reader(const LibraryCall &call, Place position, const std::string &name, llvm::StringRef all,
         Int offset)
      : all(all), rest(all.substr(offset)), call(call), position(std::move(position)), name(name) {}

  const LibraryCall &call;
  Place position;
  const std::string &name;
};

llvm::StringRef consume(llvm::StringRef &text, std::size_t count) {
  const llvm::StringRef taken = text.take_front(count);
  text = text.drop_front(taken.size());
  return taken;
}

llvm::StringRef consumeWord(llvm::StringRef &text) {
  text = text.ltrim();
  return consume(text, text.find_if(llvm::isSpace));
}

/// The characters that `[a-z]` or `[^,]` admits. The format is past the opening bracket.
llvm::StringRef consumeSet(llvm::StringRef &text, llvm::StringRef &format) {
  const bool excludes = format.consume_front("^");
  const llvm::StringRef set = consume(format, format.find(']', 1));
  format.consume_front("]");
  return consume(text, text.find_if([&](char letter) {
    bool isListed = set.contains(letter);
    for (std::size_t dash = 1; dash + 1 < set.size(); ++dash)
      isListed |= set[dash] == '-' && set[dash - 1] <= letter && letter <= set[dash + 1];
    return isListed == excludes;
  }));
}

/// Reads one conversion, whose `%` is gone from the format, and stores it if there is a place.
bool convert(Machine &machine, llvm::StringRef &text, llvm::StringRef &format, const Place *place) {
  unsigned width = 0;
  const bool hasWidth = !format.consumeInteger(10, width);
  format = format.ltrim("hlLjzt");
  const llvm::StringRef letter = consume(format, 1);
  if (letter != "c" && letter != "[")
    text = text.ltrim();
  const llvm::StringRef window = hasWidth ? text.take_front(width) : text;
  llvm::StringRef left = window;
  if (letter == "s" || letter == "[") {
    const llvm::StringRef word = letter == "s" ? consumeWord(left) : consumeSet(left, format);
    if (place && !word.empty())
      storeText(machine, {place->address, &charType}, word.str());
  } else if (letter == "c" && !left.empty()) {
    const llvm::StringRef letters = consume(left, hasWidth ? width : 1);
    if (place)
      machine.fillWith(place->address.term, letters.str(), letters.size());
  } else if (!letter.empty() && llvm::StringRef("diuxfegEG").contains(letter)) {
    static const Type skipped{.kind = Type::Kind::Floating, .size = sizeof(double)};
    const int base = letter == "x" ? 16 : letter == "i" ? 0 : 10;
    if (const auto number = consumeNumber(left, place ? place->type : &skipped, base);
        number && place)
      machine.store(*place, machine.define(place->node, {*number}));
  }
  text = text.drop_front(window.size() - left.size());
  return left.size() != window.size();
}

/// As `sscanf`, whose format is the second argument. Gives the number of values stored.
std::size_t scan(const LibraryCall &call, llvm::StringRef &text, llvm::StringRef format) {
  std::size_t stored = 0;
  while (!format.empty()) {
    if (llvm::isSpace(format.front())) {
      format = format.ltrim();
      text = text.ltrim();
    } else if (format.starts_with("%%") || format.front() != '%') {
      if (!text.consume_front(consume(format, format.front() == '%' ? 2 : 1).take_back()))
        break;
    } else {
      format = format.drop_front();
      const bool stores = !format.consume_front("*");
      const Place place = call.pointee(2 + stored);
      if (!convert(call.machine, text, format, stores ? &place : nullptr))
        break;
      stored += stores ? 1 : 0;
    }
  }
  return stored;
}

std::optional<Value> seek(Reader &reader, const Term &offset, const Term &whence) {
  const Int base = whence == SEEK_SET   ? 0
                   : whence == SEEK_CUR ? reader.offset()
                                        : reader.all.size();
  if (!offset.constant() || !whence.constant() ||
      !Interval{0, reader.all.size()}.contains((offset + base)->range))
    return std::nullopt;
  reader.rest = reader.all.substr(offset->value + base);
  return reader.finish(0);
}

/// Gives the number of whole items that were there.
std::optional<Int> readBytes(Machine &machine, Reader &reader, const Term &to, const Term &size,
                             const Term &count) {
  if (!size.constant() || !count.constant() || size == 0)
    return std::nullopt;
  const Int items = std::min<Int>(count->value, reader.rest.size() / size->value);
  const llvm::StringRef bytes = consume(reader.rest, items * size->value);
  machine.fillWith(to, bytes.str(), bytes.size());
  return items;
}

std::optional<Value> runFileCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  const llvm::StringRef name = call.name();
  const std::size_t file = name == "fread" ? 3 : name == "fgets" ? 2 : name == "ungetc" ? 1 : 0;
  const Term stream = file < call.arguments.size() ? call.arguments[file].term : Term(0);
  std::optional<Reader> reader = Reader::at(call, stream);
  if (name == "fclose" || name == "ferror")
    return reader ? std::optional(Value{0}) : std::nullopt;
  if (reader && (name == "feof" || name == "ftell"))
    return name == "feof" ? Value{isNonZero(reader->state().term)} : Value{reader->offset()};

  std::optional<Value> result;
  if (!reader) {
    // The position is lost below.
  } else if (const auto format = name == "fscanf" ? textOf(call, 1) : std::nullopt) {
    const std::size_t stored = scan(call, reader->rest, *format);
    result = stored + 2 >= call.arguments.size() ? reader->finish(stored, reader->rest.empty())
                                                 : reader->fail(stored == 0 ? EOF : Int(stored));
  } else if (name == "fread") {
    if (const auto items = readBytes(machine, *reader, call[0].term, call[1].term, call[2].term))
      result = call[2].term == *items ? reader->finish(*items) : reader->fail(*items);
  } else if (name == "fgets" && call[1].term.constant() > 1) {
    const std::size_t length = std::min(reader->rest.find('\n'), reader->rest.size()) + 1;
    const llvm::StringRef line =
        consume(reader->rest, std::min<Int>(length, call[1].term->value - 1));
    if (!line.empty())
      storeText(machine, {call[0], &charType}, line.str());
    result = reader->finish(line.empty() ? 0 : call[0].term,
                            reader->rest.empty() && !line.ends_with("\n"));
  } else if (name == "fgetc" || name == "getc") {
    const llvm::StringRef letter = consume(reader->rest, 1);
    result = reader->finish(letter.empty() ? EOF : letter.bytes_begin()[0], letter.empty());
  } else if (name == "ungetc" && reader->offset() != 0 &&
             call[0].term == reader->all.bytes_begin()[reader->offset() - 1]) {
    reader->rest = reader->all.substr(reader->offset() - 1);
    result = reader->finish(call[0].term);
  } else if (name == "fseek" || name == "rewind") {
    result =
        name == "fseek" ? seek(*reader, call[1].term, call[2].term) : seek(*reader, 0, SEEK_SET);
  }
  // No other call on a stream leaves its position known.
  if (!result)
    for (const Value &argument : call.arguments)
      for (const unsigned id : objectsIn(argument.term))
        if (call.environment.streams.contains(&machine.trace.objects[id]))
          machine.memory.forget(id);
  return result;
}

/// `in >> x`. Says whether there was something to read.
bool extract(const LibraryCall &call, Reader &reader, std::size_t index) {
  const Place place = call.pointee(index);
  if (isString(place.type) || withoutExtents(place.type)->size == 1) {
    reader.rest = reader.rest.ltrim();
    const bool isLetter =
        isInteger(place.type) && isReference(call.function->parameters[index]->type);
    const llvm::StringRef word = isLetter ? consume(reader.rest, 1) : consumeWord(reader.rest);
    if (isLetter && !word.empty())
      call.machine.store(place, {word.front()});
    else if (!word.empty())
      storeText(call.machine, place, word.str());
    return !word.empty();
  }
  const std::optional<Term> number = consumeNumber(reader.rest, place.type);
  if (number)
    call.machine.store(place, call.machine.define(place.node, {*number}));
  return number.has_value();
}

/// `std::getline(in, line)` and `in.getline(buffer, size)`
std::optional<Value> readLine(const LibraryCall &call, Reader &reader, const Term &stream) {
  const bool isMember = call.function->record != nullptr;
  const std::optional<Int> end = call.arguments.size() > 2 ? call[2].term.constant() : '\n';
  if (!end)
    return std::nullopt;
  const bool hasLine = !reader.rest.empty();
  const bool isLast = !reader.rest.contains(static_cast<char>(*end));
  const auto [line, rest] = reader.rest.split(static_cast<char>(*end));
  if (isMember && call[1].term.constant() <= Int(line.size()))
    return std::nullopt;
  storeText(call.machine, call.pointee(isMember ? 0 : 1), line.str());
  reader.rest = rest;
  return hasLine ? reader.finish(stream, isLast) : reader.fail(stream);
}

std::optional<Value> openStream(const LibraryCall &call, const Place &handle) {
  Machine &machine = call.machine;
  if (call.name().starts_with("std::basic_ifstream::")) {
    const Value stream = call[1].term.constant() ? openFile(call) : machine.unknown();
    machine.store(handle, stream);
    if (auto reader = Reader::at(call, stream.term);
        reader && (call[1].term->value & std::ios::ate) != 0)
      seek(*reader, 0, SEEK_END);
    return Value{};
  }
  if (!call.name().contains("stringstream::") || !isString(call.argumentNode(0)->converted))
    return std::nullopt;
  // One that is made from an assumed argument holds that argument's address.
  const std::optional<std::string> text = textOf(call, 0);
  machine.store(handle, text ? createStream(call, "", *text) : Value{charactersOf(call, 0)});
  return Value{};
}

std::optional<Value> askIstream(const LibraryCall &call, const Reader &reader, Int state) {
  const std::string &name = call.function->name;
  const bool hasFailed = (state & Reader::failed) != 0;
  return llvm::StringSwitch<std::optional<Value>>(name)
      .Cases({"is_open", "close"}, Value{1})
      .Case("operator bool", Value{!hasFailed})
      .Cases({"operator!", "fail"}, Value{hasFailed})
      .Case("bad", Value{0})
      .Case("good", Value{state == 0})
      .Case("eof", Value{state != 0})
      // A position is a record that starts with its offset.
      .Case("tellg", hasFailed ? std::nullopt : std::optional(Value{reader.offset()}))
      .Default(std::nullopt);
}

std::optional<Value> runIstreamCall(const LibraryCall &call) {
  Machine &machine = call.machine;
  const std::string &name = call.function->name;
  const bool isMember = call.function->record != nullptr;
  if (!isMember && call.arguments.size() < 2)
    return std::nullopt;
  const Place handle{isMember ? call.self : call.arguments[0], &pointerType};
  const Term &self = handle.address.term;
  if ((call.function->isConstructor || name == "open") && !call.arguments.empty())
    return openStream(call, handle);
  const Term stream = machine.load(handle).term;
  const std::size_t operand = isMember ? 0 : 1;
  if (name == "operator>>" && stream != 0 && isInteger(call.pointee(operand).type))
    if (const std::optional<Value> number = numberOfArgument(call, stream)) {
      machine.store(call.pointee(operand), *number);
      return handle.address;
    }
  std::optional<Reader> reader = Reader::at(call, stream);
  const std::optional<Int> state = reader ? reader->state().term.constant() : std::nullopt;
  if (!reader || !state)
    return std::nullopt;
  if (std::optional<Value> answer = askIstream(call, *reader, *state))
    return name == "tellg" ? call.inRecord(*answer) : answer;
  if ((*state & Reader::failed) != 0)
    return name == "operator>>" || name == "getline" ? std::optional(handle.address) : std::nullopt;

  if (name == "getline")
    return readLine(call, *reader, self);
  if (name == "operator>>")
    return extract(call, *reader, operand) ? reader->finish(self, reader->rest.empty())
                                           : reader->fail(self);
  if (name == "read")
    if (const auto items = readBytes(machine, *reader, call[0].term, 1, call[1].term))
      return call[1].term == *items ? reader->finish(self) : reader->fail(self);
  if ((name == "peek" || name == "get") && call.arguments.empty() && !reader->rest.empty())
    return reader->finish(
        (name == "get" ? consume(reader->rest, 1) : reader->rest).bytes_begin()[0]);
  if (name == "ignore") {
    const std::optional<Int> most = call.arguments.empty() ? 1 : call[0].term.constant();
    const std::optional<Int> end = call.arguments.size() < 2 ? EOF : call[1].term.constant();
    if (!most || !end)
      return std::nullopt;
    const std::size_t found =
        *end == EOF ? llvm::StringRef::npos : reader->rest.find(static_cast<char>(*end));
    consume(reader->rest, std::min<Int>(*most, Int(found) + 1));
    return reader->finish(self);
  }
  if (name == "seekg" &&
      seek(*reader,
           call.arguments.size() == 1 ? machine.load({call[0], &sizeType}).term : call[0].term,
           call.arguments.size() == 1 ? Term(SEEK_SET) : call[1].term))
    return handle.address;
  return std::nullopt;
}

} // namespace

std::optional<Value> runStreamCall(const LibraryCall &call) {
  const llvm::StringRef name = call.name();
  if (call.machine.device)
    return std::nullopt;
  if (name == "fopen") {
    const std::optional<std::string> mode = textOf(call, 1);
    return mode && mode->starts_with('r') ? openFile(call) : call.machine.unknown();
  }
  if (name == "sscanf") {
    const std::optional<std::string> text = textOf(call, 0);
    const std::optional<std::string> format = textOf(call, 1);
    if (!text || !format || format->find("%n") != std::string::npos)
      return std::nullopt;
    llvm::StringRef rest = *text;
    return llvm::StringRef(*text).trim().empty() ? Value{EOF} : Value{scan(call, rest, *format)};
  }
  if (name == "std::fpos::fpos" && call.arguments.size() == 1 &&
      isInteger(call.argumentNode(0)->converted)) {
    call.machine.store({call.self, &sizeType}, call[0]);
    return Value{};
  }
  if (name.starts_with("std::fpos::operator "))
    return call.machine.load({call.self, &sizeType});
  if (!name.starts_with("std::"))
    return runFileCall(call);
  return call.has(Role::Output) ? runIstreamCall(call) : std::nullopt;
}

} // namespace flatten::checker

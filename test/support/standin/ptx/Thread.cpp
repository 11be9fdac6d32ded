#include "ptx/Thread.h"

#include "device/Fault.h"
#include "ptx/Library.h"
#include "ptx/Operations.h"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <sstream>

namespace standin::ptx {
namespace {

constexpr std::size_t frameAlignment = 128;

std::byte *within(std::vector<std::byte> &area, Address offset, std::size_t size) {
  return offset + size <= area.size() ? area.data() + offset : nullptr;
}

Bits bitsAt(const std::byte *bytes, Type type) {
  Bits bits = 0;
  std::memcpy(&bits, bytes, type.bytes());
  return integerFrom(bits, type);
}

/// Each reading is about 10 ms later, so that a loop that spins on it soon ends.
Bits readClock() {
  static Bits cycles = 0;
  return cycles += Bits{1} << 24;
}

std::string hexadecimal(Address address) {
  std::ostringstream text;
  text << std::showbase << std::hex << address;
  return text.str();
}

} // namespace

void Thread::start() {
  registers.clear();
  stack.clear();
  enter(*block.launch.kernel);
  std::ranges::copy(block.launch.parameters, stack.begin());
}

void Thread::run() {
  while (canRun()) {
    Frame &frame = frames.back();
    const Instruction &instruction = frame.function->code[frame.next++];
    if (read(instruction.guard) & 1)
      execute(instruction);
    if (instruction.polls && block.launch.cooperative)
      return;
  }
}

void Thread::resume(const std::array<Bits, 2> &results) {
  for (std::size_t i = 0; i < waiting->results.size(); ++i)
    write(waiting->results[i], results[i]);
  waiting = nullptr;
}

void Thread::fail(const std::string &problem) const {
  std::ostringstream message;
  message << problem << " in " << frames.back().function->name << ", block (" << block.index.x
          << ',' << block.index.y << ',' << block.index.z << "), thread (" << index.x << ','
          << index.y << ',' << index.z << ')';
  fault(message.str());
}

std::byte *Thread::access(Address address, std::size_t size) {
  if (address % size != 0)
    fail("misaligned address " + hexadecimal(address));
  std::byte *bytes = nullptr;
  if (address >= windowOf(Space::Local)) {
    bytes = within(stack, address - windowOf(Space::Local), size);
  } else if (address >= windowOf(Space::Shared)) {
    const Address offset = address - windowOf(Space::Shared);
    bytes = offset < dynamicSharedOffset
                ? within(block.staticShared, offset, size)
                : within(block.dynamicShared, offset - dynamicSharedOffset, size);
  } else if (const Allocation *found = block.memory.find(address);
             found && found->holds(address, size)) {
    bytes = found->at(address);
  }
  if (!bytes)
    fail("illegal address " + hexadecimal(address));
  return bytes;
}

void Thread::execute(const Instruction &instruction) {
  const std::vector<Operand> &inputs = instruction.inputs;
  switch (instruction.action) {
  case Action::Compute:
    return compute(instruction);
  case Action::ReadClock:
    return write(instruction.results[0], readClock());
  case Action::Pack:
    return pack(instruction);
  case Action::Unpack:
    return unpack(instruction);
  case Action::Load:
    return load(instruction);
  case Action::Store:
    return store(instruction);
  case Action::Atomic:
    return atomic(instruction);
  case Action::Branch:
    frames.back().next = read(inputs[0]);
    return;
  case Action::BranchTable: {
    const Instruction &table = frames.back().function->code[read(inputs[1])];
    frames.back().next = read(table.inputs.at(static_cast<std::uint32_t>(read(inputs[0]))));
    return;
  }
  case Action::Call:
    return call(instruction);
  case Action::Return:
    return leave();
  case Action::Exit:
    return frames.clear();
  case Action::Barrier:
  case Action::Warp:
    waiting = &instruction;
    return;
  case Action::Nothing:
    return;
  case Action::Unsupported:
    fail("unsupported instruction " + instruction.name);
  }
}

Inputs Thread::inputsOf(const Instruction &instruction) const {
  Inputs values{};
  for (std::size_t i = 0; i < instruction.inputs.size(); ++i)
    values[i] = read(instruction.inputs[i]);
  return values;
}

void Thread::compute(const Instruction &instruction) {
  const bool directed = instruction.rounding != FE_TONEAREST;
  if (directed)
    std::fesetround(instruction.rounding);
  write(instruction.results[0], instruction.operation(instruction, inputsOf(instruction)));
  if (directed)
    std::fesetround(FE_TONEAREST);
}

void Thread::pack(const Instruction &instruction) {
  const Type part{.bits = instruction.type.bits / static_cast<unsigned>(instruction.inputs.size())};
  Bits whole = 0;
  for (std::size_t i = 0; i < instruction.inputs.size(); ++i)
    whole |= integerFrom(read(instruction.inputs[i]), part) << i * part.bits;
  write(instruction.results[0], whole);
}

void Thread::unpack(const Instruction &instruction) {
  const std::size_t partBits = instruction.type.bits / instruction.results.size();
  const Bits whole = read(instruction.inputs[0]);
  for (std::size_t i = 0; i < instruction.results.size(); ++i)
    write(instruction.results[i], whole >> i * partBits);
}

std::byte *Thread::target(const Instruction &instruction, std::size_t elements) {
  Address address = read(instruction.inputs[0]);
  if (instruction.space != Space::Generic)
    address = windowOf(instruction.space) + static_cast<std::uint32_t>(address);
  return access(address, elements * instruction.type.bytes());
}

void Thread::load(const Instruction &instruction) {
  const std::byte *element = target(instruction, instruction.results.size());
  for (const Operand result : instruction.results) {
    write(result, bitsAt(element, instruction.type));
    element += instruction.type.bytes();
  }
}

void Thread::store(const Instruction &instruction) {
  std::byte *element = target(instruction, instruction.inputs.size() - 1);
  for (std::size_t i = 1; i < instruction.inputs.size(); ++i) {
    const Bits value = read(instruction.inputs[i]);
    std::memcpy(element, &value, instruction.type.bytes());
    element += instruction.type.bytes();
  }
}

void Thread::atomic(const Instruction &instruction) {
  std::byte *bytes = target(instruction, 1);
  Inputs values = inputsOf(instruction);
  values[0] = bitsAt(bytes, instruction.type);
  const Bits updated = instruction.operation(instruction, values);
  std::memcpy(bytes, &updated, instruction.type.bytes());
  for (const Operand result : instruction.results)
    write(result, values[0]);
}

void Thread::call(const Instruction &instruction) {
  const auto &callee = *reinterpret_cast<const Function *>(read(instruction.inputs[0]));
  const std::size_t callerFrame = frames.back().firstByte;
  enter(callee);
  std::byte *frame = stack.data() + frames.back().firstByte;
  for (std::size_t i = 0; i < callee.parameters.size(); ++i)
    std::memcpy(frame + callee.parameters[i].offset,
                &stack[callerFrame + instruction.inputs[i + 1].offset], callee.parameters[i].size);
  if (!callee.code.empty())
    return;

  std::vector<Bits> arguments(callee.parameters.size());
  for (std::size_t i = 0; i < arguments.size(); ++i)
    std::memcpy(&arguments[i], frame + callee.parameters[i].offset, callee.parameters[i].size);
  const Bits result = callLibrary(*this, callee.name, arguments);
  std::memcpy(frame + callee.result.offset, &result, callee.result.size);
  leave();
}

void Thread::enter(const Function &function) {
  const Frame &frame = frames.emplace_back(Frame{&function, registers.size(), stack.size()});
  stack.resize(stack.size() + (function.frameBytes / frameAlignment + 1) * frameAlignment);
  registers.insert(registers.end(), function.registers.begin(), function.registers.end());
  current = &registers[frame.firstRegister];

  const dim3 threads = block.launch.block, blocks = block.launch.grid;
  const std::array<Bits, fixedRegisters.size()> fixed{0,
                                                      frame.firstByte,
                                                      index.x,
                                                      index.y,
                                                      index.z,
                                                      threads.x,
                                                      threads.y,
                                                      threads.z,
                                                      block.index.x,
                                                      block.index.y,
                                                      block.index.z,
                                                      blocks.x,
                                                      blocks.y,
                                                      blocks.z,
                                                      lane,
                                                      warpLanes,
                                                      block.workspace >> 32,
                                                      block.workspace};
  std::ranges::copy(fixed, current);
}

void Thread::leave() {
  const Frame callee = frames.back();
  frames.pop_back();
  if (frames.empty())
    return;
  const Frame &caller = frames.back();
  current = &registers[caller.firstRegister];
  const Slot result = callee.function->result;
  for (const Operand slot : caller.function->code[caller.next - 1].results)
    std::memcpy(&stack[read(slot)], &stack[callee.firstByte + result.offset], result.size);
  registers.resize(callee.firstRegister);
  stack.resize(callee.firstByte);
}

} // namespace standin::ptx

#pragma once

#include "ptx/Interpreter.h"

namespace standin::ptx {

constexpr unsigned warpLanes = 32;

/// What the threads of the running block share.
struct Block {
  const Launch &launch;
  Memory &memory;
  /// Where the blocks of a cooperative launch meet, or zero.
  Address workspace = 0;
  uint3 index{};
  std::vector<std::byte> staticShared, dynamicShared;
};

class Thread {
public:
  Thread(Block &block, uint3 index, unsigned lane) : block(block), index(index), lane(lane) {}

  void start();
  /// Runs until the thread ends or has to wait for others.
  void run();
  /// Whether it stopped only to let the other blocks of a cooperative launch run.
  bool canRun() const { return !frames.empty() && !waiting; }
  /// The barrier or warp instruction that holds the thread up, if any.
  const Instruction *waitingAt() const { return waiting; }
  void resume(const std::array<Bits, 2> &results);

  Bits read(Operand operand) const { return current[operand.index] + operand.offset; }
  /// The bytes behind a generic address. A fault unless the device may touch them all.
  std::byte *access(Address address, std::size_t size);
  Memory &memory() const { return block.memory; }
  [[noreturn]] void fail(const std::string &problem) const;

private:
  struct Frame {
    const Function *function;
    std::size_t firstRegister, firstByte;
    std::size_t next = 0; ///< The index of the next instruction.
  };

  void execute(const Instruction &instruction);
  void write(Operand result, Bits value) { current[result.index] = value; }
  Inputs inputsOf(const Instruction &instruction) const;
  std::byte *target(const Instruction &instruction, std::size_t elements);

  void compute(const Instruction &instruction);
  void pack(const Instruction &instruction);
  void unpack(const Instruction &instruction);
  void load(const Instruction &instruction);
  void store(const Instruction &instruction);
  void atomic(const Instruction &instruction);

  void call(const Instruction &instruction);
  void enter(const Function &function);
  void leave();

  Block &block;
  uint3 index;
  unsigned lane;
  std::vector<Frame> frames;
  std::vector<Bits> registers;
  Bits *current = nullptr; ///< The registers of the top frame.
  std::vector<std::byte> stack;
  const Instruction *waiting = nullptr;
};

} // namespace standin::ptx

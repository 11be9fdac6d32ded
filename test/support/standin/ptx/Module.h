// The device code of one source file, decoded for the interpreter.
#pragma once

#include "device/Memory.h"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace standin::ptx {

/// The contents of a register. Only as many low bits as the reader's type has are meaningful.
using Bits = std::uint64_t;

struct Type {
  enum Kind { Unsigned, Signed, Float } kind = Unsigned;
  unsigned bits = 64;

  std::size_t bytes() const { return bits / 8; }
};

/// Parameters live in the stack frame, so they count as `Local`.
enum class Space { Generic, Shared, Local };

/// Shared and local addresses are offsets; adding the space's window makes them generic.
constexpr Address windowOf(Space space) { return static_cast<Address>(space) << 60; }
/// Where `extern __shared__` memory starts, well past the static variables.
constexpr Address dynamicSharedOffset = Address{1} << 28;

/// The first registers of every function. The interpreter fills them on entry.
constexpr std::array<std::string_view, 18> fixedRegisters{
    "zero",      "frame",     "%tid.x",   "%tid.y",   "%tid.z",   "%ntid.x",
    "%ntid.y",   "%ntid.z",   "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x",
    "%nctaid.y", "%nctaid.z", "%laneid",  "WARP_SZ",  "%envreg1", "%envreg2"};
constexpr unsigned zeroRegister = 0, frameRegister = 1;
/// The register that %clock, %clock64 and %globaltimer name. It follows the fixed ones.
constexpr unsigned clockRegister = fixedRegisters.size();

/// A register plus a constant, which covers immediates, addresses and variables too.
struct Operand {
  unsigned index = zeroRegister;
  Bits offset = 0;
};

enum class Action {
  Compute,
  ReadClock,
  Pack,
  Unpack,
  Load,
  Store,
  Atomic,
  Branch,
  BranchTable,
  Call,
  Return,
  Exit,
  Barrier,
  Warp,
  Nothing,
  Unsupported,
};

struct Instruction;
using Inputs = std::array<Bits, 4>;
using Operation = Bits (*)(const Instruction &, const Inputs &);

struct Instruction {
  std::string name; ///< With its modifiers: "ld.global.v2.f32".
  Action action = Action::Unsupported;
  Operation operation = nullptr; ///< For Compute and Atomic.
  Type type;                     ///< The last type in the name, which is that of the inputs.
  Type resultType;               ///< The first.
  Space space = Space::Generic;
  int rounding = 0; ///< An FE_ mode.
  /// Whether a loop may wait in this instruction for another thread's store.
  bool polls = false;
  Operand guard{.offset = 1};
  std::vector<Operand> results, inputs;

  bool has(std::string_view modifier) const;
};

/// A part of a stack frame.
struct Slot {
  std::size_t offset = 0, size = 0;
};

struct Function {
  std::string name;
  std::vector<Slot> parameters;
  Slot result;
  std::size_t frameBytes = 0;
  /// The registers' values on entry. A label is a register that holds its place in `code`.
  std::vector<Bits> registers;
  /// Empty for a function that the driver provides, such as vprintf.
  std::vector<Instruction> code;
  const struct Module *module = nullptr;
};

struct Module {
  std::map<std::string, Function, std::less<>> functions;
  std::map<std::string, const Allocation *, std::less<>> variables;
  std::size_t sharedBytes = 0;
};

} // namespace standin::ptx

// What the functions of the C and C++ libraries and of CUDA do. One that is not listed may do
// anything with all that the program has ever handed to a library.
#pragma once

#include "facts/Tree.h"

#include <llvm/ADT/BitmaskEnum.h>

namespace flatten::analysis {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Role : std::uint64_t {
  None = 0,
  /// Touches whatever has escaped, calls what was handed out, and may wait for another thread.
  Unknown = 1ULL << 0,
  Pure = 1ULL << 1, ///< Its result depends on its arguments and what they lead to, and that is all.
  Output = 1ULL << 2, ///< Reads or writes a file or the terminal.
  Spawns = 1ULL << 3, ///< Runs the program's code on another thread.
  ReturnsTwice = 1ULL << 4,
  CallsBack = 1ULL << 5, ///< Calls the operators and callables that it is given, and keeps none.

  // Where pointers go.
  Allocates = 1ULL << 6,    ///< Its result is new memory.
  Copies = 1ULL << 7,       ///< What it reads, it may store where it writes.
  ReturnsFirst = 1ULL << 8, ///< Its result leads where its first argument does.
  ReturnsAny = 1ULL << 9,
  PassesOn = 1ULL << 10,  ///< Its result is its argument, of the same type.
  Swaps = 1ULL << 11,     ///< Exchanges its two arguments.
  Exchanges = 1ULL << 12, ///< Stores its second argument in the first, and gives the old value.
  Permutes = 1ULL << 13,  ///< Only reorders a range.
  NeedsAlignment = 1ULL << 14,
  NeedsWholeAllocation = 1ULL << 15, ///< Or takes it over.
  TellsPinning = 1ULL << 16,         ///< Behaves differently on pinned memory.
  Registers = 1ULL << 17,            ///< Lets kernels reach host memory.

  // The device, as the host sees it.
  Cuda = 1ULL << 18,
  Queues = 1ULL << 19, ///< Starts work that may still run when it returns.
  WaitsForDevice = 1ULL << 20,
  WaitsForStream = 1ULL << 21, ///< For the stream or the event that it is given.
  WaitsAsCopy = 1ULL << 22,    ///< For the default stream, unless both ends are on the device.
  TellsProgress = 1ULL << 23,  ///< Its result shows how far the device has come.
  TellsError = 1ULL << 24,
  ChangesDevice = 1ULL << 25,
  MakesStream = 1ULL << 26,
  Records = 1ULL << 27, ///< Belongs to graphs, whose launches keep the arguments of another time.
  StreamOrdered = 1ULL << 28, ///< Allocates or frees in the order of a stream.
  Hint = 1ULL << 29,          ///< Says where managed memory should live, which changes no result.
  NamesKernel = 1ULL << 30,
  Launches = 1ULL << 31, ///< Takes the address of a kernel and an array of its arguments.
  NamesSymbol = 1ULL << 32,
  Runtime = 1ULL << 33, ///< Of this project's own library.

  /// Though unknown, it frees nothing that it is given, unless by way of NeedsWholeAllocation.
  Borrows = 1ULL << 37,
  // The summary of some code has these for `throw` and `try` too.
  Throws = 1ULL << 38,
  Catches = 1ULL << 39,
  Exits = 1ULL << 40,
  StoresFirst = 1ULL << 41, ///< Leaves a pointer into its first argument where its second points.

  // Inside kernels.
  Atomic = 1ULL << 34,
  Barrier = 1ULL << 35,
  Fence = 1ULL << 36, ///< Lets a thread see the stores of other blocks or of the host.
  LLVM_MARK_AS_BITMASK_ENUM(StoresFirst)
};

constexpr bool hasAny(Role roles, Role wanted) {
  return (static_cast<std::uint64_t>(roles) & static_cast<std::uint64_t>(wanted)) != 0;
}

/// None for all but a call or a construction by a library function.
Role rolesOf(const Node *call);
/// Of the function of that name.
Role rolesOf(std::string_view name);
inline bool hasRole(const Node *call, Role any) { return hasAny(rolesOf(call), any); }

/// What a library function does with the memory that one of its arguments leads to.
enum class Handling : std::uint8_t {
  Ignores, ///< A number, a handle or a stream of the library's own.
  Reads,
  Writes,    ///< And may read.
  Allocates, ///< Stores a pointer to new memory there.
  Frees,
  Keeps, ///< May do all of that, now or in any later call.
};
/// The argument is a child of a library call. A member function's object counts as one.
Handling handlingOf(const Node *argument);

/// The name of the std::vector member that the node calls; else empty.
std::string_view vectorMethod(const Node *node);
/// A member of std::vector that leaves its length and its buffer alone.
bool isVectorAccessor(const Node *call);

/// Whether destroying a value of this library type does more than destroy and free its elements.
bool hasBusyDestructor(const Type *type);
/// A library type that stands for memory that it does not own, as an iterator does.
bool isPointerLike(const Type *type);
/// What the CUDA runtime's calls return.
bool isStatusType(const Type *type);
/// A view of this project's runtime.
bool isViewType(const Type *type);

inline bool isCudaCall(const Node *node) {
  return node->is(Kind::Call) && hasRole(node, Role::Cuda);
}

} // namespace flatten::analysis

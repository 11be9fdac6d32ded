// Models of the library functions that sizes, pointers and transfers pass through. What the others
// may do is in the table of analysis/Library.h.
#pragma once

#include "analysis/Library.h"
#include "check/execute/Machine.h"

#include <llvm/ADT/StringRef.h>

namespace flatten::checker {

using analysis::Role;

/// The command line, standard input and error state of a run.
struct Environment {
  unsigned argumentCount = 1;
  llvm::ArrayRef<Int> inputs;
  bool reportsRefusals = false;
  /// Holds if the latest launch was refused, and the program has not asked since.
  Term hasLaunchError;
  std::size_t inputsTaken = 0;
  /// The objects that stand for the strings of `argv`, each with the number that it spells.
  std::map<const Object *, std::optional<Int>> arguments;

  /// Gives `argv`.
  Value createArguments(Machine &machine);
  Int takeInput(Machine &machine, const Node *node);
  /// What `cudaPeekAtLastError` gives.
  Value readLaunchError(Machine &machine) const;
};

struct LibraryCall {
  Machine &machine;
  Environment &environment;
  const Node *node;
  const Decl *function;
  Value self;
  /// For a reference parameter, the address.
  llvm::ArrayRef<Value> arguments;

  llvm::StringRef name() const { return function->qualifiedName; }
  bool has(Role any) const { return hasAny(analysis::rolesOf(function->qualifiedName), any); }
  const Node *argumentNode(std::size_t index) const;
  /// The argument's value, also if it is passed by reference.
  Value operator[](std::size_t index) const;
  /// What a pointer or reference argument leads to, or where a record that is passed lies.
  Place pointee(std::size_t index) const;
  /// The object of a member function or a constructor.
  Place object() const { return {self, function->record}; }
  /// Puts a value where a function that returns a reference can refer to it.
  Value returning(const Value &value) const;
};

/// Each is empty if it has no model of the function.
std::optional<Value> runLibraryCall(const LibraryCall &call);
std::optional<Value> runCudaCall(const LibraryCall &call);
std::optional<Value> runTransferCall(const LibraryCall &call);
std::optional<Value> runInputCall(const LibraryCall &call);
std::optional<Value> runVectorCall(const LibraryCall &call);

/// The call is of a function that has neither a body nor a model.
Role rolesOfUnseen(const Node *call);
Value resultOfUnseenCall(Machine &machine, const Node *call, llvm::ArrayRef<Term> arguments);

} // namespace flatten::checker

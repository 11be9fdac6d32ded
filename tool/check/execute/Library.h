// Models of the library functions that sizes, pointers and transfers pass through. What the others
// may do is in the table of analysis/Library.h.
#pragma once

#include "analysis/Library.h"
#include "check/execute/Execute.h"
#include "check/execute/Machine.h"

#include <llvm/ADT/StringRef.h>

namespace flatten::checker {

using analysis::Role;

/// The command line, files and error state of a run.
struct Environment {
  explicit Environment(const Scenario &scenario) : scenario(scenario) {}

  const Scenario &scenario;
  /// Holds if the latest launch was refused, and the program has not asked since.
  Term hasLaunchError;
  /// The objects that stand for assumed arguments, each with the number that it spells.
  std::map<const Object *, std::optional<Int>> arguments;
  /// The contents of each open file or string stream, by the object that holds its position.
  std::map<const Object *, std::string> streams;
  std::map<std::string, Term, std::less<>> libraryVariables;
  /// The state of `rand`, which is empty once a call has been skipped.
  std::optional<std::vector<std::uint32_t>> random{std::in_place};

  /// Gives `argv`.
  Value createArguments(Machine &machine);
  Term createAssumedArgument(Machine &machine);
  Int takeInput(Machine &machine, const Node *node, const Decl *parameter = nullptr) const;
  /// `optind` and its like, which start as the C library has them. Unknown for other names.
  Value addressOfLibraryVariable(Machine &machine, llvm::StringRef name);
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
  /// The function's result, as a record that starts with this number.
  Value inRecord(const Value &number) const;
};

/// Each is empty if it has no model of the function.
std::optional<Value> runLibraryCall(const LibraryCall &call);
std::optional<Value> runCudaCall(const LibraryCall &call);
std::optional<Value> runTransferCall(const LibraryCall &call);
std::optional<Value> runInputCall(const LibraryCall &call);
std::optional<Value> runVectorCall(const LibraryCall &call);
std::optional<Value> runContainerCall(const LibraryCall &call);
std::optional<Value> runTextCall(const LibraryCall &call);
std::optional<Value> runStreamCall(const LibraryCall &call);
std::optional<Value> runOptionCall(const LibraryCall &call);
std::optional<Value> runRuntimeCall(const LibraryCall &call);

/// The limit that a view puts on the last subscript of `a[i][j]` or `a.data[i * a.pitch + j]`.
std::optional<Subscript> columnOfView(Machine &machine, const Node *subscript, const Value &row,
                                      const Value &index);

/// The call is of a function that has neither a body nor a model.
Role rolesOfUnseen(const Node *call);
Value resultOfUnseenCall(Machine &machine, const Node *call, llvm::ArrayRef<Term> arguments);

} // namespace flatten::checker

// Words a finding in the numbers of its witness, with notes on where those numbers come from.
#pragma once

#include "check/questions/Questions.h"

#include <llvm/Support/FormatVariadic.h>

template <> struct llvm::format_provider<flatten::checker::Int> {
  static void format(const flatten::checker::Int &value, raw_ostream &out, StringRef) {
    out << flatten::checker::toString(value);
  }
};

namespace flatten::checker {

/// "95 x 95", without the axes at the end that are 1.
std::string shapeOf(const std::array<Value, 3> &sizes, const Witness &witness);
/// "thread (3,0) of block (1,2)", or less where there is one thread or one block.
std::string threadOf(const Launch &launch, const KernelRun &run, const Witness &witness,
                     const Substitution &renaming = {});
std::string threadOf(const Launch &launch, const Deed &deed);
/// What the kernel calls the object, or else the host.
std::string nameOf(const Object &object, const Launch *launch = nullptr);
/// "slots[1]"
std::string elementOf(const Launch &launch, const Access &access, const Witness &witness);
const char *verbOf(const Access &access);
const std::string &calleeOf(const Transfer &transfer);
/// The node's text, in parentheses unless it can be the operand of any operator.
std::string asOperand(const Node *node);

class Explanation {
public:
  Explanation(Inquiry &inquiry, Witness witness, std::string name, const Node *node,
              std::string message);

  Explanation &note(Range where, std::string message);
  /// Notes the variables and arguments that the value was computed from.
  Explanation &history(const Value &value, unsigned mostNotes = 4);
  Explanation &allocation(const Target &target, const Launch *launch = nullptr);
  /// Notes the guards on the access that bear on its address, and the calls that lead to it.
  Explanation &route(const Access &access);
  Explanation &launch(const Launch &launch);
  /// Does nothing if the text comes from a macro's body.
  Explanation &suggest(const Node *replaced, const std::string &text);
  Explanation &suggestRoundingUp(const Origin &division);

  void report(const Node *subject, const Object *object = nullptr, bool mayBeTableFault = false);
  /// These add all the notes that an access in a kernel, or a transfer, has.
  void report(const Launch &launch, const Access &access);
  void report(const Transfer &transfer);

private:
  Inquiry &inquiry;
  Witness witness;
  Diagnostic diagnostic;
};

} // namespace flatten::checker

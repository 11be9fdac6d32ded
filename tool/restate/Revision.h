// A set of plain text edits that remembers where each piece of the new text came from.
#pragma once

#include "edit/text/Patch.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace flatten::edit {

struct Splice {
  Range where;
  std::string text;
};

/// The range's text with the splices that lie in it, which are in order and disjoint.
std::string spliced(const Range &range, llvm::ArrayRef<Splice> splices);
std::string operandText(const Node *node, Beside context);
/// Gives the lines after the first the indentation of `place` for that of `origin`.
std::string movedTo(llvm::StringRef text, const Range &origin, const Range &place);

class Revision {
public:
  /// Takes all of the splices, or none if one overlaps an earlier one or may not be made.
  void add(llvm::ArrayRef<Splice> added);
  bool replaces(const Range &range) const;
  bool empty() const { return splices.empty(); }

  NewTexts texts() const;
  /// The range of `before` that a range of the revised program stands for.
  Range original(const Range &revised, const Program &before) const;

private:
  std::map<const SourceFile *, std::vector<Splice>> splices; ///< In order.
};

} // namespace flatten::edit

// Replacements that may nest: new text can quote old text that has replacements of its own.
#pragma once

#include "edit/text/Code.h"

#include <llvm/ADT/DenseSet.h>

#include <map>

namespace flatten::plan {
struct FamilyPlan;
} // namespace flatten::plan

namespace flatten::edit {

using Owner = const plan::FamilyPlan *;

/// An edit that cannot be made, and the family that wanted it.
struct Problem {
  Owner owner = nullptr;
  plan::Blocker blocker;
};

/// Orders by file and position, and a range ahead of those inside it.
struct ByPosition {
  bool operator()(const Range &a, const Range &b) const {
    return std::tuple(a.file, a.begin, b.end) < std::tuple(b.file, b.begin, a.end);
  }
};

struct RenderedFile {
  std::string text;
  std::vector<std::pair<std::size_t, std::size_t>> changes; ///< Offset and length in `text`.
};

struct Rendering {
  std::map<const SourceFile *, RenderedFile> files;
  std::vector<Problem> problems;

  /// Whether the output still has this mention of a variable.
  bool keeps(const Node *reference) const;
  std::vector<Range> kept; ///< Sorted and disjoint.
  llvm::DenseSet<const Decl *> named;
};

class Patch {
public:
  /// Asking twice for the same replacement is fine: templates and macros do.
  void replace(const Range &range, Code text, Owner owner);
  /// Changes what stands in a statement's place. A quotation of that statement is not affected.
  void place(const Range &range, Code text, Owner owner);
  void fail(Problem problem) { problems.push_back(problem); }

  Rendering render() const;

private:
  struct Edit {
    Code text;
    Owner owner = nullptr;
    bool isPlacement = false;
  };
  class Renderer;
  void add(const Range &range, Edit edit);

  std::multimap<Range, Edit, ByPosition> edits;
  std::vector<Problem> problems;
};

} // namespace flatten::edit

// How a kernel is launched: with how many threads in a block, and whether all blocks run at once.
#pragma once

#include "analysis/Context.h"

#include <llvm/ADT/SetVector.h>

namespace flatten::analysis {

/// The threads of a block, or the blocks of a grid.
struct LaunchSize {
  static constexpr std::int64_t unknown = INT32_MAX;

  std::int64_t most = 1; ///< In this build.
  /// It comes from a macro or a named constant, so another build may raise it.
  bool isNamed = false;
  /// A constant expression for it that is valid ahead of the kernel's name; else empty.
  std::string text;
};

struct Launches {
  LaunchSize threads;
  /// The most blocks that one launch needs resident at once.
  std::int64_t cooperatingBlocks = 0;
};
/// Over all launches of the kernels, which are instances of one definition.
Launches launchesOf(llvm::ArrayRef<const Decl *> kernels, const Context &context);

/// Whether the kernel is declared with a limit on its threads or its registers.
bool boundsItself(const Decl *kernel, const Program &program);

/// The kernels that may run one of the nodes.
llvm::SetVector<const Decl *> kernelsRunning(llvm::ArrayRef<const Node *> nodes,
                                             const Context &context);

} // namespace flatten::analysis

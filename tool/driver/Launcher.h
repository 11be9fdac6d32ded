// The compiler launcher of flatten_rewrite(). CMake's commands name the originals, with whatever
// flags it has chosen for each, and this turns them to the copies.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace flatten {

/// The mirror holds each file at its own absolute path. Becomes the compiler, so it returns only if
/// that fails.
llvm::Error compileFrom(const std::string &mirror, llvm::ArrayRef<std::string> command);

} // namespace flatten

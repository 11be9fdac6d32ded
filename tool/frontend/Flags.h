// From the flags of the user's compiler to those that Clang needs to read the same code.
#pragma once

#include "frontend/Toolchain.h"
#include "frontend/Unit.h"

#include <cstdint>
#include <optional>

namespace flatten {

enum class Language : std::uint8_t { C, Cxx, Cuda };

/// By its extension. Empty for a file that is no C, C++ or CUDA source.
std::optional<Language> languageOf(llvm::StringRef path);

struct ClangFlags {
  Language language = Language::Cuda;
  /// Macros, include paths and the dialect. Paths are absolute.
  std::vector<std::string> flags;
  /// The files of `-include`.
  std::vector<std::string> forcedIncludes;
  /// What nvcc's pass for the newest architecture defines besides.
  std::vector<std::string> deviceMacros;

  // Clang needs none of these, but they decide what nvcc makes of a kernel.
  std::vector<std::string> architectures; ///< Those that the flags name: "80", "90a".
  std::optional<unsigned> mostRegisters;
  std::vector<std::string> deviceFlags; ///< As for nvcc: `-use_fast_math`, `-Xptxas=-O1`.

  ClangFlags forDevice() const;
};

/// Keeps what changes the meaning of the source, and drops what only concerns code generation,
/// warnings or linking. Fails on an options file that cannot be read, or a missing value.
llvm::Expected<ClangFlags> translateFlags(const Unit &unit);

} // namespace flatten

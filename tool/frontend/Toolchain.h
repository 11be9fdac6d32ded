// Where the headers are that the user's code expects.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace flatten {

struct Toolchain {
  std::string clangResources; ///< Holds Clang's own stddef.h and its like.
  std::string cudaInclude;    ///< Holds cuda_runtime.h.
  std::string runtimeInclude; ///< Holds flatten/.
  unsigned cudaVersion = 0;   ///< As CUDART_VERSION: 13000 is 13.0.
};

/// Without a cudaPath, the toolkit is that of the build's own nvcc, then that of CUDA_PATH,
/// CUDA_HOME or CUDACXX, then that of the nvcc on PATH, then /usr/local/cuda.
llvm::Expected<Toolchain> findToolchain(llvm::StringRef cudaPath, llvm::StringRef runtimeInclude,
                                        llvm::StringRef buildsNvcc = "");

} // namespace flatten

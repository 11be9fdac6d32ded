#include "frontend/Toolchain.h"

#include "frontend/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <vector>

namespace flatten {
namespace {

std::string toolkitOf(llvm::StringRef nvcc) {
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(nvcc)).str();
}

std::vector<std::string> likelyToolkits(llvm::StringRef buildsNvcc) {
  std::vector<std::string> toolkits;
  if (!buildsNvcc.empty())
    toolkits = {toolkitOf(realPath(buildsNvcc)), toolkitOf(buildsNvcc)};
  for (const char *variable : {"CUDA_PATH", "CUDA_HOME"})
    if (const auto value = llvm::sys::Process::GetEnv(variable))
      toolkits.push_back(*value);
  const std::string compiler = llvm::sys::Process::GetEnv("CUDACXX").value_or("");
  if (const auto nvcc = llvm::sys::findProgramByName(compiler.empty() ? "nvcc" : compiler)) {
    toolkits.push_back(toolkitOf(realPath(*nvcc)));
    toolkits.push_back(toolkitOf(*nvcc));
  }
  toolkits.emplace_back("/usr/local/cuda");
  return toolkits;
}

/// NVIDIA's installer and Debian have include/; conda has it only under targets/.
std::optional<std::string> includeDirectoryOf(const std::string &toolkit) {
  for (const char *folder :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"})
    if (const std::string path = resolve(toolkit, folder);
        llvm::sys::fs::exists(path + "/cuda_runtime.h"))
      return realPath(path);
  return std::nullopt;
}

unsigned versionOf(const std::string &includeDirectory) {
  unsigned version = 0;
  if (const auto header = llvm::MemoryBuffer::getFile(includeDirectory + "/cuda_runtime_api.h"))
    (*header)
        ->getBuffer()
        .split("#define CUDART_VERSION")
        .second.ltrim()
        .consumeInteger(10, version);
  return version;
}

} // namespace

llvm::Expected<Toolchain> findToolchain(llvm::StringRef cudaPath, llvm::StringRef runtimeInclude,
                                        llvm::StringRef buildsNvcc) {
  if (!llvm::sys::fs::exists(FLATTEN_CLANG_RESOURCES "/include/stddef.h"))
    return llvm::createStringError("Clang's own headers are missing from " FLATTEN_CLANG_RESOURCES
                                   "; on Debian they are in libclang-common-22-dev");
  for (const std::string &toolkit :
       cudaPath.empty() ? likelyToolkits(buildsNvcc) : std::vector{cudaPath.str()})
    if (const auto include = includeDirectoryOf(toolkit))
      return Toolchain{FLATTEN_CLANG_RESOURCES, *include, runtimeInclude.str(),
                       versionOf(*include)};
  if (cudaPath.empty())
    return llvm::createStringError(
        "no CUDA toolkit found; put nvcc on PATH, or name the toolkit with --cuda-path=DIR");
  return llvm::createStringError("no CUDA toolkit in '" + cudaPath +
                                 "': it has no include/cuda_runtime.h");
}

} // namespace flatten

#include "analysis/Library.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace flatten::analysis {
namespace {

Allocation fromNew(const Node *node) {
  Allocation result{.call = node, .size = {(*node)[0]}, .countsElements = true, .throws = true};
  const Node *initializer = (*node)[1];
  // A trivial default constructor is written as no call, and leaves the elements alone.
  result.isZeroed = !initializer->is(Kind::Empty);
  result.isPlain = !findIn(initializer, [](const Node *part) {
    return part->children.empty() && !part->is(Kind::Empty) && !part->is(Kind::Null) &&
           !part->is(Kind::InitList) && !part->is(Kind::Construct) && !part->is(Kind::Other) &&
           part->constant != 0 && part->floating != 0.0;
  });
  for (const Node *placement : llvm::drop_begin(node->children, 2)) {
    result.throws = false;
    result.isPlain &= llvm::StringRef(placement->type->name).ends_with("nothrow_t");
  }
  return result;
}

Allocation fromCuda(const Node *call, Space space, std::int64_t defaultFlags) {
  return {.call = call,
          .space = space,
          .destination = (*call)[0],
          .size = factorsOf((*call)[1]),
          .isPlain = call->children.size() < 3 || (*call)[2]->constant == defaultFlags};
}

} // namespace

std::optional<Allocation> asAllocation(const Node *node) {
  constexpr std::int64_t attachGlobal = 1;
  if (node->is(Operator::NewArray))
    return fromNew(node);
  if (calls(node, {"malloc"}))
    return Allocation{.call = node, .size = factorsOf((*node)[0])};
  if (calls(node, {"calloc"}))
    return Allocation{.call = node, .size = {(*node)[0], (*node)[1]}, .isZeroed = true};
  if (calls(node, {"cudaMalloc"}))
    return fromCuda(node, Space::Device, 0);
  if (calls(node, {"cudaMallocAsync"}))
    return Allocation{.call = node,
                      .space = Space::Device,
                      .destination = (*node)[0],
                      .size = factorsOf((*node)[1]),
                      .isPlain = node->children.size() == 3 && isPure((*node)[2])};
  if (calls(node, {"alloca", "__builtin_alloca"}))
    return Allocation{.call = node, .size = factorsOf((*node)[0]), .isPlain = false};
  if (calls(node, {"cudaMallocManaged"}))
    return fromCuda(node, Space::Managed, attachGlobal);
  if (calls(node, {"cudaMallocHost", "cudaHostAlloc"}))
    return fromCuda(node, Space::Pinned, 0);
  if (calls(node, {"cudaMallocPitch"}))
    return Allocation{.call = node,
                      .space = Space::Device,
                      .destination = (*node)[0],
                      .size = {(*node)[2], (*node)[3]},
                      .isPitched = true,
                      .isPlain = false};
  return std::nullopt;
}

bool usesStandardAllocator(const Allocation &allocation, const Program &program) {
  return !allocation.countsElements ||
         (allocation.call->operandType->isTrivial &&
          llvm::none_of(program.functions, [](const Decl *function) {
            return !function->record && function->name.starts_with("operator new");
          }));
}

std::optional<Release> asRelease(const Node *node) {
  if (node->is(Kind::Delete) || calls(node, {"free"}))
    return Release{(*node)[0], false};
  if (calls(node, {"cudaFree", "cudaFreeHost"}) ||
      (calls(node, {"cudaFreeAsync"}) && isPure((*node)[1])))
    return Release{(*node)[0], true};
  return std::nullopt;
}

std::optional<Transfer> asTransfer(const Node *node) {
  const bool copies = calls(node, {"cudaMemcpy", "cudaMemcpyAsync", "memcpy", "memmove"});
  const bool fills = calls(node, {"cudaMemset", "cudaMemsetAsync", "memset"});
  const bool toSymbol = calls(node, {"cudaMemcpyToSymbol"});
  const bool fromSymbol = calls(node, {"cudaMemcpyFromSymbol"});
  if (!copies && !fills && !((toSymbol || fromSymbol) && (*node)[3]->constant == 0))
    return std::nullopt;
  Transfer result{.call = node,
                  .destination = (*node)[0],
                  .bytes = (*node)[2],
                  .byCuda = isCudaCall(node),
                  .toSymbol = toSymbol,
                  .fromSymbol = fromSymbol};
  (fills ? result.value : result.source) = (*node)[1];
  if (copies && result.byCuda)
    result.kind = (*node)[3];
  if (libraryName(node).ends_with("Async"))
    result.stream = node->children.back();
  return result;
}

bool makesManagedMemory(const Node *node) {
  return calls(node, {"cudaMallocManaged"}) || (node->decl && node->decl->isManaged) ||
         (isRuntimeCall(node) &&
          llvm::StringRef(node->location.text()).contains("flatten_rt::managed"));
}

bool isMigrationHint(const Node *node) {
  return calls(node, {"cudaMemPrefetchAsync", "cudaMemAdvise"});
}

bool needsWholeAllocation(const Node *call) {
  if (call->is(Kind::Construct) || call->hasObject)
    return call->decl && llvm::StringRef(call->decl->qualifiedName).contains("_ptr::") &&
           llvm::StringRef(call->decl->qualifiedName).starts_with("std::");
  return calls(call, {"realloc", "getline", "cudaFreeAsync", "cudaHostRegister",
                      "cudaHostUnregister", "cudaIpcGetMemHandle", "cudaStreamAttachMemAsync",
                      "cuMemFree", "cuMemGetAddressRange", "malloc_usable_size", "operator delete",
                      "operator delete[]", "cudaBindTexture", "cudaBindTexture2D"});
}

bool observesPinning(const Node *call) {
  const llvm::StringRef name = libraryName(call);
  return name.contains("Async") || name.contains("Graph") || name.starts_with("cublas") ||
         calls(call, {"cudaPointerGetAttributes", "cudaHostGetDevicePointer", "cudaHostGetFlags"});
}

bool takesAnyAlignment(const Node *call) {
  const llvm::StringRef name = libraryName(call);
  return name.starts_with("cudaMem") || name.starts_with("std::") || name.starts_with("atomic") ||
         name.starts_with("str") || name.starts_with("mem") || name.starts_with("MPI_") ||
         name.ends_with("printf") || name.ends_with("scanf") ||
         calls(call, {"fread", "fwrite", "fgets", "read", "write", "qsort", "__ldg"});
}

bool launchesByAddress(const Node *call) {
  return calls(call, {"cudaLaunchKernel", "cudaLaunchCooperativeKernel"});
}

bool isCudaCall(const Node *node) {
  const llvm::StringRef name = libraryName(node);
  return name.starts_with("cu") || name.starts_with("nccl") || name.starts_with("thrust::") ||
         name.starts_with("npp") || isRuntimeCall(node);
}

bool isRuntimeCall(const Node *node) { return libraryName(node).starts_with("flatten_rt::"); }

} // namespace flatten::analysis

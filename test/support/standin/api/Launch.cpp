// The calls that nvcc generates to register a file's device code and to launch its kernels.
#include "device/Device.h"
#include "device/Fault.h"
#include "ptx/Interpreter.h"
#include "ptx/Parser.h"

#include <cuda_runtime_api.h>
#include <fatbinary_section.h>

#include <algorithm>
#include <cstring>
#include <string_view>

using namespace standin;

namespace {

struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};

/// A stack, because an argument of a launch may itself launch.
std::vector<Configuration> &configurations() {
  thread_local std::vector<Configuration> stack;
  return stack;
}

std::string_view embeddedPtx(const __fatBinC_Wrapper_t &wrapper) {
  // Two words of header, the second of which is the size of what follows.
  const std::string_view images(reinterpret_cast<const char *>(wrapper.data + 2), wrapper.data[1]);
  const size_t start = images.find("\n.version ");
  if (start == std::string_view::npos)
    fault("no PTX in the program: compile with --no-compress for a virtual architecture");
  return images.substr(start, images.find('\0', start) - start);
}

const ptx::Module &moduleOf(void **handle) { return *reinterpret_cast<ptx::Module *>(handle); }

bool fitsDevice(dim3 grid, dim3 block) {
  const size_t threads = size_t{block.x} * block.y * block.z;
  return threads > 0 && threads <= maxThreadsPerBlock && block.z <= maxBlockDepth && grid.x > 0 &&
         grid.y > 0 && grid.y <= maxGridHeight && grid.z > 0 && grid.z <= maxGridHeight;
}

unsigned residentBlocks(unsigned threads) {
  return std::min(maxBlocksPerMultiprocessor, maxThreadsPerMultiprocessor / threads);
}

void load(const void *stub) {
  const LockedDevice device;
  device->counts.loads += device->loaded.insert(stub).second;
}

cudaError_t describe(const void *stub, Configuration configuration, void **arguments,
                     bool cooperative, Work &work) {
  const auto [grid, block, sharedBytes, stream] = configuration;
  const LockedDevice device;
  if (!device->kernels.contains(stub))
    return refuse(cudaErrorInvalidDeviceFunction, "the function is not a kernel");
  if (!fitsDevice(grid, block))
    return refuse(cudaErrorInvalidConfiguration, "the grid or the block is empty or too large");
  if (cooperative && size_t{grid.x} * grid.y * grid.z >
                         size_t{multiprocessors} * residentBlocks(block.x * block.y * block.z))
    return refuse(cudaErrorCooperativeLaunchTooLarge, "the blocks cannot all be resident");

  ptx::Launch launch{device->kernels[stub], grid, block, sharedBytes, cooperative};
  for (const ptx::Slot &parameter : launch.kernel->parameters) {
    launch.parameters.resize(parameter.offset + parameter.size);
    std::memcpy(&launch.parameters[parameter.offset], *arguments++, parameter.size);
  }
  load(stub);
  work = [launch] { ptx::run(launch, LockedDevice()->memory); };
  return cudaSuccess;
}

cudaError_t launch(const void *stub, Configuration configuration, void **arguments,
                   bool cooperative) {
  const LockedDevice device;
  Work work;
  if (const cudaError_t error = describe(stub, configuration, arguments, cooperative, work))
    return error;
  ++device->counts.launches;
  return submit(configuration.stream, std::move(work));
}

} // namespace

cudaError_t standin::describeKernelNode(const cudaKernelNodeParams &node, Work &work) {
  return describe(node.func, {node.gridDim, node.blockDim, node.sharedMemBytes, nullptr},
                  node.kernelParams, /*cooperative=*/false, work);
}

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return launch(stub, {grid, block, sharedBytes, stream}, arguments, /*cooperative=*/false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
  return launch(stub, {grid, block, sharedBytes, stream}, arguments, /*cooperative=*/true);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *stub) {
  if (!LockedDevice()->kernels.contains(stub))
    return refuse(cudaErrorInvalidDeviceFunction, "the function is not a kernel");
  load(stub);
  *attributes = {.maxThreadsPerBlock = maxThreadsPerBlock};
  return cudaSuccess;
}

/// Only threads limit it: the stand-in knows nothing of registers.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *,
                                                                   int threads, size_t, unsigned) {
  if (threads <= 0)
    return refuse(cudaErrorInvalidValue, "the block is empty");
  *blocks = static_cast<int>(residentBlocks(threads));
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *stub,
                                                          int threads, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, stub, threads, sharedBytes,
                                                                0);
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
  const LockedDevice device;
  if (!device->symbols.contains(symbol))
    return refuse(cudaErrorInvalidSymbol, "the symbol is not a device variable");
  *address = pointerTo(device->symbols[symbol]->start);
  return cudaSuccess;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): nvcc's names.
extern "C" {

void **__cudaRegisterFatBinary(const __fatBinC_Wrapper_t *wrapper) {
  const LockedDevice device;
  auto &module = device->modules.emplace_back(ptx::parse(embeddedPtx(*wrapper), device->memory));
  return reinterpret_cast<void **>(module.get());
}

// A module is complete once it is parsed, and it lives as long as the process.
void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}
char __cudaInitModule(void **) { return 1; }

void __cudaRegisterFunction(void **handle, const char *stub, char *, const char *name, int, uint3 *,
                            uint3 *, dim3 *, dim3 *, int *) {
  LockedDevice()->kernels[stub] = &moduleOf(handle).functions.at(name);
}

void __cudaRegisterVar(void **handle, char *shadow, char *, const char *name, int, size_t, int,
                       int) {
  LockedDevice()->symbols[shadow] = moduleOf(handle).variables.at(name);
}

void __cudaRegisterManagedVar(void **handle, void **pointer, char *, const char *name, int, size_t,
                              int, int) {
  const Allocation *variable = moduleOf(handle).variables.at(name);
  *pointer = variable->bytes;
  LockedDevice()->symbols[*pointer] = variable;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
  configurations().push_back({grid, block, sharedBytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       cudaStream_t *stream) {
  const Configuration top = configurations().back();
  configurations().pop_back();
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub) {
  *kernel = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t sharedBytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

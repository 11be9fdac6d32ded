// The few functions of the driver API that deal with contexts, as the runtime API hands them out.
// Contexts share all memory and streams here; what is modelled is which exist and which is current.
#include "device/Device.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <string_view>

using namespace standin;

namespace {

CUresult getCurrent(CUcontext *context) {
  const LockedDevice device;
  *context = boundContext();
  return CUDA_SUCCESS;
}

CUresult setCurrent(CUcontext context) {
  boundContext() = context;
  return CUDA_SUCCESS;
}

CUresult getId(CUcontext context, unsigned long long *id) {
  const LockedDevice device;
  if (context == primaryContext() && !device->primaryIsActive)
    return CUDA_ERROR_CONTEXT_IS_DESTROYED;
  *id = Address{context == primaryContext() ? device->resets : 0} << 32 | addressOf(context);
  return CUDA_SUCCESS;
}

CUresult create(CUcontext *context, unsigned, CUdevice) {
  const LockedDevice device;
  return setCurrent(*context = freshHandle<CUcontext>());
}

CUresult destroy(CUcontext context) {
  return context == boundContext() ? setCurrent(nullptr) : CUDA_SUCCESS;
}

CUresult primaryState(CUdevice, unsigned *flags, int *active) {
  *flags = 0;
  *active = LockedDevice()->primaryIsActive;
  return CUDA_SUCCESS;
}

CUresult retainPrimary(CUcontext *context, CUdevice) {
  LockedDevice()->primaryIsActive = true;
  *context = primaryContext();
  return CUDA_SUCCESS;
}

/// The runtime API holds a reference of its own until a reset.
CUresult releasePrimary(CUdevice) { return CUDA_SUCCESS; }

CUresult pointerAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  const LockedDevice device;
  const Allocation *found = device->memory.find(pointer);
  if (found && attribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
    *static_cast<CUdeviceptr *>(value) = found->start;
  else if (found && attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
    *static_cast<std::size_t *>(value) = found->size;
  else
    return CUDA_ERROR_INVALID_VALUE;
  return CUDA_SUCCESS;
}

cudaError_t findEntryPoint(std::string_view name, void **function) {
  const auto untyped = [](auto *pointer) { return reinterpret_cast<void *>(pointer); };
  const std::map<std::string_view, void *> functions{
      {"cuCtxCreate", untyped(create)},
      {"cuCtxDestroy", untyped(destroy)},
      {"cuCtxGetCurrent", untyped(getCurrent)},
      {"cuCtxGetId", untyped(getId)},
      {"cuCtxSetCurrent", untyped(setCurrent)},
      {"cuDevicePrimaryCtxGetState", untyped(primaryState)},
      {"cuDevicePrimaryCtxRelease", untyped(releasePrimary)},
      {"cuDevicePrimaryCtxRetain", untyped(retainPrimary)},
      {"cuPointerGetAttribute", untyped(pointerAttribute)}};
  *function = functions.contains(name) ? functions.at(name) : nullptr;
  return *function ? cudaSuccess : refuse(cudaErrorSymbolNotFound, "no such driver function");
}

} // namespace

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned,
                                             unsigned long long,
                                             cudaDriverEntryPointQueryResult *) {
  return findEntryPoint(name, function);
}
#else
cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long,
                                    cudaDriverEntryPointQueryResult *) {
  return findEntryPoint(name, function);
}
#endif

// A CUDA array is modelled as dense device memory, and its handle as the address of that.
#include "check/execute/Transfers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace flatten::checker {
namespace {

/// The size of `float4` in `cudaCreateChannelDesc<float4>()`, or 0. The facts hold no template
/// arguments of a library's function.
Int spelledElementSize(const Node *call) {
  llvm::StringRef type =
      call->range ? llvm::StringRef(call->range.text()).split('<').second.split('>').first.trim()
                  : "";
  const Int lanes = !type.empty() && llvm::isDigit(type.back()) ? type.back() - '0' : 0;
  type = type.drop_back(lanes != 0 ? 1 : 0);
  if (!type.consume_front("unsigned ") && lanes != 0)
    type.consume_front("u");
  return std::max<Int>(lanes, 1) * llvm::StringSwitch<Int>(type)
                                       .Case("char", 1)
                                       .Case("short", 2)
                                       .Cases({"int", "float"}, 4)
                                       .Default(0);
}

Value describeChannels(const LibraryCall &call) {
  Machine &machine = call.machine;
  const Place format = machine.createVariable(call.function->type, call.node);
  const Int size = spelledElementSize(call.node);
  for (auto [index, channel] : llvm::enumerate(std::array{"x", "y", "z", "w"}))
    machine.store(format.member(channel), !call.arguments.empty() ? call[index]
                                          : size == 0 ? machine.unknown()
                                                      : Value{index == 0 ? 8 * size : 0});
  return format.address;
}

Value allocateArray(const LibraryCall &call, const Term &width, const Term &height,
                    const Term &depth) {
  Machine &machine = call.machine;
  Term bits = 0;
  for (const char *channel : {"x", "y", "z", "w"})
    bits = bits + machine.load(call.pointee(1).member(channel)).term;
  Term handle = machine.unknown().term;
  if (bits.constant() >= 8 && width.constant() > 0 && height.constant() && depth.constant()) {
    const ArrayShape shape{bits->value / 8, width->value, std::max<Int>(height->value, 1)};
    const Term bytes = shape.element * width * shape.height * maximum(depth, 1);
    handle = machine.allocate(Space::Device, {bytes}, call.node);
    machine.objectAt(handle).array = shape;
  }
  machine.store(call.pointee(0), {handle});
  return {0};
}

const ArrayShape *shapeOf(Machine &machine, const Value &handle) {
  const std::optional<Target> target = machine.targetOf(handle.term);
  return target && target->object->array ? &*target->object->array : nullptr;
}

/// `cudaMemcpy2DToArray` and `cudaMemcpy2DFromArray`, which count bytes.
std::optional<Value> copyRows(const LibraryCall &call, std::size_t array, std::size_t linear) {
  std::optional<End> inArray =
      endInCudaArray(call.machine, call[array], {0, call[array + 2].term, 0});
  if (!inArray)
    return std::nullopt;
  inArray->address.term = offsetBy(inArray->address.term, call[array + 1].term);
  std::array ends{*inArray, End{call[linear], call.argumentNode(linear), call[linear + 1]}};
  if (linear < array)
    std::swap(ends[0], ends[1]);
  transfer(call,
           {.rank = 2, .widthNode = call.argumentNode(5), .width = call[5], .height = call[6]},
           ends);
  return Value{0};
}

} // namespace

Int elementSizeOfCudaArray(Machine &machine, const Value &handle) {
  const ArrayShape *shape = shapeOf(machine, handle);
  return shape ? shape->element : 0;
}

std::optional<End> endInCudaArray(Machine &machine, const Value &handle, const Axes &position) {
  const ArrayShape *shape = shapeOf(machine, handle);
  if (!shape)
    return std::nullopt;
  const Term elements = (position[2] * shape->height + position[1]) * shape->width + position[0];
  return End{{offsetBy(handle.term, elements * shape->element)},
             nullptr,
             {shape->width * shape->element},
             {shape->height}};
}

std::optional<Value> runCudaArrayCall(const LibraryCall &call) {
  llvm::StringRef name = call.name();
  name.consume_back("Async");
  if (name == "cudaCreateChannelDesc")
    return describeChannels(call);
  if (name == "cudaMallocArray")
    return allocateArray(call, call[2].term, call[3].term, 1);
  if (name == "cudaMalloc3DArray") {
    const auto extent = [&](const char *field) {
      return call.machine.load(call.pointee(2).member(field)).term;
    };
    return allocateArray(call, extent("width"), extent("height"), extent("depth"));
  }
  if (name == "cudaMemcpy2DToArray")
    return copyRows(call, 0, 3);
  if (name == "cudaMemcpy2DFromArray")
    return copyRows(call, 2, 0);
  return std::nullopt;
}

} // namespace flatten::checker

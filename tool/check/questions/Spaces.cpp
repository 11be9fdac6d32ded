// Is memory touched by code that cannot reach it, or after it is gone?
#include "check/questions/Explanation.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

std::string describe(const Object &object, const Launch *launch) {
  if (object.isText)
    return "a string";
  const std::string name = nameOf(object, launch);
  return name == "buffer" ? "a buffer" : "'" + name + "'";
}

struct Wording {
  const char *name;
  std::string problem;
  const char *wayOut;
};

Wording wordingOf(const Trespass &trespass) {
  const Object &object = *trespass.target.object;
  const std::string what = describe(object, trespass.launch);
  switch (trespass.kind) {
  case Trespass::Kind::HostMemory:
    if (trespass.isTransfer)
      return {"memory-space", what + " as device memory, but it is host memory", ""};
    if (object.variable && !object.variable->onHost)
      return {"memory-space", what + " through the address that it has on the host",
              "name the variable in the kernel, or ask cudaGetSymbolAddress for its address"};
    return {"memory-space", what + ", which is host memory",
            "copy it to memory from cudaMalloc, or allocate it with cudaMallocManaged"};
  case Trespass::Kind::DeviceMemory:
    return {"memory-space", what + ", which is device memory",
            "use cudaMemcpy, or allocate it with cudaMallocManaged"};
  case Trespass::Kind::Freed:
    return {"use-after-free", what + ", which has been freed", ""};
  case Trespass::Kind::Nowhere:
    return {"unset-pointer", "through a pointer " + object.name, ""};
  case Trespass::Kind::BrokenPromise:
    return {"restrict", what + " for two views that FLATTEN_RESTRICT promises to be apart", ""};
  }
  llvm_unreachable("a kind has no case");
}

} // namespace

void checkSpace(Inquiry &inquiry, const Trespass &trespass) {
  const Object &object = *trespass.target.object;
  // The host has a shadow of each `__device__` variable.
  if ((trespass.kind == Trespass::Kind::DeviceMemory && object.declaredType) ||
      (trespass.kind == Trespass::Kind::HostMemory && inquiry.trace.mayShareHostMemory))
    return;
  const auto witness = inquiry.ask(trespass.node, trespass.when);
  if (!witness)
    return;
  const Launch *launch = trespass.launch;
  const auto [name, problem, wayOut] = wordingOf(trespass);
  std::string actor = "host code";
  if (launch)
    actor = threadOf(*launch, {trespass.blockIndex, trespass.threadIndex}, *witness);
  else if (trespass.isTransfer)
    actor = trespass.node->decl->name;
  const char *verb = trespass.writes ? "writes" : "reads";
  if (trespass.kind == Trespass::Kind::BrokenPromise)
    verb = "is given";
  Explanation explanation(inquiry, *witness, name, trespass.node,
                          llvm::formatv("{0} {1} {2}", actor, verb, problem));
  if (*wayOut != 0)
    explanation.note(trespass.node->location, wayOut);
  for (const Node *call : llvm::reverse(trespass.calls))
    explanation.note(call->location, "called from here");
  if (trespass.kind == Trespass::Kind::Freed)
    explanation.note(object.freedBy->location, "it is freed here");
  if (trespass.kind == Trespass::Kind::Nowhere || object.isText)
    explanation.note(object.where, object.isText ? "the string is here" : "the pointer lies here");
  else
    explanation.allocation(trespass.target, launch);
  // How a pointer to the host has come to be on the device.
  for (const Transfer &transfer :
       llvm::concat<const Transfer>(inquiry.trace.transfers, inquiry.trace.pointerTransfers))
    if (launch && transfer.writes && llvm::is_contained(transfer.pointees, object.id))
      explanation.note(transfer.node->location,
                       "this copies the pointer, but not what it leads to");
  if (launch)
    explanation.launch(*launch);
  explanation.report(launch ? launch->node : trespass.node, &object, true);
}

} // namespace flatten::checker

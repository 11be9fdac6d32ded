#include "plan/tuning/Registers.h"

#include "analysis/Launches.h"
#include "analysis/Pressure.h"

#include <llvm/Support/MathExtras.h>

namespace flatten::plan {
namespace {

// As in cuda_occupancy.h: a multiprocessor has four parts with a quarter of the registers each. A
// warp lies in one part, and takes registers in steps of eight for each thread.
constexpr unsigned threadsAcrossParts = 4 * 32;
constexpr unsigned registersOfLane = 65536 / threadsAcrossParts;
constexpr unsigned registerStep = 8;
constexpr unsigned mostRegisters = 255;
constexpr unsigned widestBlock = 1024;
constexpr unsigned mostResidentThreads = 2048;
/// This many blocks of a cooperative launch each get a multiprocessor of their own.
constexpr std::int64_t fewBlocks = 16;

std::string launchBounds(const std::string &threads) {
  return "__launch_bounds__(" + threads + ")";
}

/// Of the instances of one definition.
KernelBound boundFor(llvm::ArrayRef<const Decl *> kernels, std::optional<unsigned> cap,
                     const Context &context) {
  const auto [threads, cooperatingBlocks] = launchesOf(kernels, context);
  const bool isCooperative = cooperatingBlocks > fewBlocks;
  const unsigned widestNow = std::min<std::int64_t>(threads.most, widestBlock);
  const unsigned widestEver = threads.isNamed ? widestBlock : widestNow;
  const unsigned alwaysFitting = threadsFitting(cap.value_or(mostRegisters));
  KernelBound bound{.kernel = kernels.front(),
                    .takesBound = !boundsItself(kernels.front(), context.program)};

  // `<<<blocks, 256>>>`, and any block under `-maxrregcount=64`.
  if ((isCooperative ? mostResidentThreads : widestEver) <= alwaysFitting)
    return bound;
  // `cudaLaunchCooperativeKernel(step, 2 * multiprocessors, ...)`
  if (isCooperative) {
    bound.threadsInDoubt = mostResidentThreads;
    return bound;
  }
  const Pressure pressure =
      *llvm::max_element(llvm::to_vector(llvm::map_range(kernels, pressureOf)));
  if (!bound.takesBound || pressure == Pressure::Slight)
    return bound;

  // A bound overrides -maxrregcount, so under one it must not allow more than that does.
  const bool isSpelled = !cap && !threads.text.empty() && threads.most <= widestBlock;
  // `<<<blocks, BLOCK>>>`: the bound follows a later -DBLOCK=1024, and takes nothing away now.
  if (isSpelled && threads.isNamed && (widestNow <= alwaysFitting || pressure == Pressure::Light)) {
    bound.attribute = launchBounds(threads.text);
    return bound;
  }
  // `<<<blocks, atoi(argv[1])>>>`: this bound refuses no launch.
  if (pressure == Pressure::Light) {
    bound.attribute = launchBounds(std::to_string(widestBlock));
    return bound;
  }
  // `double v[56];` may spill under any bound.
  if (isSpelled)
    bound.attribute = launchBounds(threads.text);
  bound.threadsInDoubt = widestEver;
  return bound;
}

} // namespace

unsigned threadsFitting(unsigned registers) {
  const unsigned taken = llvm::alignTo(std::max(registers, 1U), registerStep);
  return registersOfLane / taken * threadsAcrossParts;
}

unsigned registersFitting(unsigned threads) {
  const unsigned share = registersOfLane / llvm::divideCeil(threads, threadsAcrossParts);
  return std::min(share / registerStep * registerStep, mostRegisters);
}

std::vector<KernelBound> planBounds(const Plan &plan, RegisterCap capOf, const Context &context) {
  struct Definition {
    llvm::SetVector<const Decl *> kernels;
    llvm::SetVector<const FamilyPlan *> owners;
  };
  std::map<std::pair<std::string_view, unsigned>, Definition> definitions;
  for (const FamilyPlan &family : plan.families) {
    if (!family.isView())
      continue;
    for (const Decl *kernel : kernelsRunning(family.family().mentions, context)) {
      if (llvm::is_contained(family.idleKernels, kernel))
        continue;
      Definition &definition = definitions[{kernel->where.file->path, kernel->where.begin}];
      definition.kernels.insert(kernel);
      definition.owners.insert(&family);
    }
  }
  // `sweep<float>` takes the bound that is written for `sweep<float **>`.
  for (const Decl *function : context.program.functions)
    if (function->isKernel && function->where)
      if (const auto found = definitions.find({function->where.file->path, function->where.begin});
          found != definitions.end())
        found->second.kernels.insert(function);

  std::vector<KernelBound> bounds;
  for (auto &[kernels, owners] : llvm::make_second_range(definitions)) {
    KernelBound bound =
        boundFor(kernels.getArrayRef(), capOf(kernels.front()->where.file), context);
    bound.owners = {owners.begin(), owners.end()};
    if (!bound.attribute.empty() || bound.threadsInDoubt != 0)
      bounds.push_back(std::move(bound));
  }
  return bounds;
}

} // namespace flatten::plan

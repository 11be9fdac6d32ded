// Runs a program symbolically, from `main` through its launches into the kernels.
#pragma once

#include "check/execute/Trace.h"

#include <memory>

namespace flatten::checker {

/// What `cudaGetLastError` says after a launch whose shape the device refuses.
enum class Refusals : std::uint8_t { Hidden, Reported };

/// The program is given no arguments if it can do without. The numbers that it asks for on the
/// command line or on standard input are taken from `inputs` in turn.
std::unique_ptr<Trace> execute(const Program &program, llvm::ArrayRef<Int> inputs,
                               Refusals refusals = Refusals::Hidden);

} // namespace flatten::checker

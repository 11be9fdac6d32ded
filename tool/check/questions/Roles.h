// What the program means by a number, as far as its uses of that number tell.
#pragma once

#include "check/execute/Trace.h"

namespace flatten::checker {

/// Whether the access multiplies the row's index by a step that the program has chosen as such,
/// like the hop between overlapping windows, and not by some size that it has taken for the wrong
/// one.
bool hasChosenStep(const Launch &launch, const Access &access, const Term &row, const Term &column);

} // namespace flatten::checker

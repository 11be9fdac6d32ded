// Gives the pages of released host rows back to the system while their block lives on.
#pragma once

#include "memory/block.h"

#include <span>

namespace flatten_rt::detail {

/// Notes that these parts of a host block are no longer the program's. Their pages go once enough
/// have come together, so that a block whose rows are released one by one usually goes whole.
void note_holes(const std::shared_ptr<Block> &block, std::span<const std::span<char>> holes);

/// Whether some had to stay because their block is registered and the device was busy.
bool holes_are_waiting();
void retry_holes();

} // namespace flatten_rt::detail

// Moves managed memory in bulk, for as long as both sides turn out to sweep it.
#pragma once

#include "memory/memory.h"

namespace flatten_rt::detail {

/// A hint: it does nothing for memory that is small, not managed, or was last sent there.
void migrate(Memory &memory, Side destination);

/// Says that a managed block has a new owner, who will use it on this side first.
void begin_on(Memory &memory, Side side);

/// Too small for a hint to move it.
bool is_small_managed(const Memory &memory);
/// Moves such memory to the device in the order of the stream, if the host has it.
void send_back(const Memory &memory, cudaStream_t stream);

} // namespace flatten_rt::detail

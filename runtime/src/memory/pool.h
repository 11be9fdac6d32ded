// Rows that are asked for one at a time, cut from shared blocks.
#pragma once

#include <flatten/detail/allocation.h>

#include <cuda_runtime_api.h>

namespace flatten_rt::detail {

/// Space::host stands for managed memory that is released as host memory is.
cudaError_t allocate_row(Space space, std::size_t bytes, void *&row);

/// Whether the bytes from `end` up to `next` are only the padding after one of the pool's rows.
bool is_padding(const void *end, const void *next);

} // namespace flatten_rt::detail

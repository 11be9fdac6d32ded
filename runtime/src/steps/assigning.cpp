#include "steps/assigning.h"

#include "support/context.h"
#include "support/sizes.h"

#include <algorithm>

namespace flatten_rt::detail {

bool can_assign() {
  // CUDA does not yet know the kernel while the program's static constructors run.
  static const bool answer = [] {
    const Context context = Context::current();
    cudaFuncAttributes attributes{};
    return has_concurrent_managed_access(context.device) &&
           quietly(context, [&] {
             return cudaFuncGetAttributes(&attributes, assigning_kernel());
           }) == cudaSuccess;
  }();
  return answer;
}

Launch assigning(std::span<const Assignment> statements, cudaStream_t stream) {
  Assignments all{.count = std::ssize(statements)};
  std::ranges::copy(statements, all.statements);
  const dim3 block(64, 4);
  const auto blocks = [&](int axis, unsigned threads, std::size_t most) {
    return static_cast<unsigned>(std::min(divide_up(statements[0].counts[axis], threads), most));
  };
  const dim3 grid(blocks(0, block.x, SIZE_MAX), blocks(1, block.y, highest_grid),
                  blocks(2, 1, highest_grid));
  Launch launch({assigning_kernel(), grid, block, 0, stream});
  const Argument argument{&all, sizeof all};
  launch.add({&argument, 1});
  return launch;
}

} // namespace flatten_rt::detail

#include "steps/assigning.h"
#include "steps/backlog.h"
#include "support/sizes.h"

#include <flatten/detail/small_transfer.h>

#include <bit>
#include <cstring>

namespace flatten_rt::detail {
namespace {

/// Loading the kernel, pinning the mailbox and building a graph take as long as this many gain.
constexpr unsigned transfers_to_earn = 256;

/// Null unless a kernel should move the bytes at the device's end.
Backlog *backlog_for(const void *on_device, std::size_t size) {
  Backlog *const backlog = Backlog::putting_off();
  if (backlog == nullptr || size == 0 || size > Mailbox::size ||
      ++backlog->small_transfers < transfers_to_earn)
    return nullptr;
  // A call that would fail is left to fail, and one for other memory to wait.
  cudaPointerAttributes attributes{};
  const bool suits = number(on_device) + size <= end_of_allocation(on_device) &&
                     cudaPointerGetAttributes(&attributes, on_device) == cudaSuccess &&
                     attributes.type == cudaMemoryTypeDevice &&
                     attributes.device == current_device() && can_assign();
  return suits ? backlog : nullptr;
}

/// Of the bytes at `destination`, in the widest words that `bits` allows.
Assignment run_of(void *destination, std::size_t size, std::uintptr_t bits) {
  Assignment run{};
  run.size = static_cast<short>(1 << std::countr_zero(bits | size | sizeof run.value));
  run.to = {static_cast<char *>(destination), {run.size}};
  run.counts[0] = static_cast<std::ptrdiff_t>(size) / run.size;
  run.counts[1] = run.counts[2] = 1;
  return run;
}

} // namespace

bool set_by_kernel(void *destination, int value, std::size_t size) {
  Backlog *const backlog = backlog_for(destination, size);
  if (backlog == nullptr)
    return false;
  Assignment run = run_of(destination, size, number(destination));
  run.fills = 1;
  std::memset(run.value, value, sizeof run.value);
  backlog->add(assigning({&run, 1}, backlog->stream));
  return true;
}

bool upload_by_kernel(void *destination, const void *source, std::size_t size) {
  Assignment run = run_of(destination, size, number(destination));
  Backlog *const backlog = run.counts[0] == 1 ? backlog_for(destination, size) : nullptr;
  if (backlog == nullptr || source == nullptr || end_of_allocation(source) != 0)
    return false;
  run.fills = 1;
  std::memcpy(run.value, source, size);
  backlog->add(assigning({&run, 1}, backlog->stream));
  // The call would have waited for the stream before it copied.
  backlog->owe_wait();
  return true;
}

bool download_by_kernel(void *destination, const void *source, std::size_t size,
                        cudaError_t &status) {
  Backlog *const backlog = backlog_for(source, size);
  void *const mailbox = backlog != nullptr ? backlog->mailbox.open() : nullptr;
  if (mailbox == nullptr || destination == nullptr || end_of_allocation(destination) != 0)
    return false;
  Assignment run = run_of(mailbox, size, number(source));
  run.from = {static_cast<char *>(untyped(source)), {run.size}};
  backlog->add(assigning({&run, 1}, backlog->stream));
  backlog->catch_up(launches);
  status = cudaStreamSynchronize(backlog->stream);
  if (status == cudaSuccess)
    std::memcpy(destination, mailbox, size);
  return true;
}

} // namespace flatten_rt::detail

#include "steps/residents.h"

#include "memory/block.h"
#include "memory/migrate.h"
#include "support/sizes.h"

#include <algorithm>

namespace flatten_rt::detail {
namespace {

/// By then a loop has shown its arrays.
constexpr unsigned launches_to_search = 128;
constexpr std::size_t most_residents = 32;

bool holds(std::span<char> bytes, const void *address) {
  return number(address) - number(bytes.data()) < bytes.size();
}

} // namespace

void Residents::learn(const void *address) {
  if (known.size() == most_residents ||
      std::ranges::any_of(known, [&](const Resident &one) { return holds(one.bytes, address); }))
    return;
  const std::shared_ptr<Block> block = find_block(address);
  if (block && block->memory && is_small_managed(*block->memory))
    known.push_back({{block->start, block->size}});
}

void Residents::prepare_for(const Launch &launch) {
  const bool searches = launches_searched < launches_to_search;
  if (!searches && std::ranges::none_of(known, &Resident::may_be_on_host))
    return;
  launches_searched += searches ? 1 : 0;
  for (const void *address : launch.possible_pointers()) {
    if (searches)
      learn(address);
    for (Resident &resident : known) {
      if (!holds(resident.bytes, address) || !std::exchange(resident.may_be_on_host, false))
        continue;
      // The block may have been released since.
      if (const std::shared_ptr<Block> block = find_block(address); block && block->memory)
        send_back(*block->memory, launch.configuration.stream);
    }
  }
}

} // namespace flatten_rt::detail

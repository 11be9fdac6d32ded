// Sends the small managed blocks that the host has looked at back to the device. A kernel's own
// page fault takes seven times as long. Larger blocks have their hints.
#pragma once

#include "steps/launch.h"

namespace flatten_rt::detail {

class Residents {
public:
  void note_host_code() {
    for (Resident &resident : known)
      resident.may_be_on_host = true;
  }
  void prepare_for(const Launch &launch);

private:
  struct Resident {
    std::span<char> bytes;
    bool may_be_on_host = true;
  };
  void learn(const void *address);

  std::vector<Resident> known;
  unsigned launches_searched = 0;
};

} // namespace flatten_rt::detail

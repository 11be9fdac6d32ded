// What the stages have to say to the user. The driver prints it.
#pragma once

#include "facts/Source.h"

#include <cstdint>
#include <string>
#include <vector>

namespace flatten {

struct Diagnostic {
  /// A warning is a proven fault in the user's program. All else is a remark.
  enum class Level : std::uint8_t { Remark, Warning };
  struct Note {
    Range where;
    std::string message;
  };
  struct FixIt {
    Range replaced;
    std::string text;
  };

  Level level = Level::Remark;
  std::string name; ///< Printed as [flatten-NAME].
  Range where;
  std::string message;
  std::vector<Note> notes;
  std::vector<FixIt> fixIts;
  /// Of a fault with a table: the uses of its memory, which go wrong for that one reason.
  std::vector<Range> consequences{};
};

} // namespace flatten

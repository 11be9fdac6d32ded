// The last touches to a rewritten file.
#pragma once

#include "edit/text/Patch.h"

namespace flatten::edit {

/// That of the file's .clang-format, where 0 means none. Empty if it has no such file.
std::optional<std::size_t> columnLimitOf(const SourceFile &file);

/// Lays out the changed lines by the file's .clang-format, if it has one.
std::string styled(const SourceFile &file, const RenderedFile &rendered);

/// Includes the least of the runtime's headers that the text needs, ahead of the user's macros.
std::string withInclude(const SourceFile &file, std::string text);

} // namespace flatten::edit

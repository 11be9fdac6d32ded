// Strings whose characters are known. A `std::string` is modelled as a pointer to such characters.
#pragma once

#include "check/execute/Library.h"

namespace flatten::checker {

/// Characters that never change.
Term createText(Machine &machine, const std::string &text, Range where = {});
/// Empty unless all characters up to a 0 are known.
std::optional<std::string> textAt(Machine &machine, const Term &pointer);
bool isString(const Type *type);
/// The pointer to the characters of an argument that is a `char *` or a `std::string`.
Term charactersOf(const LibraryCall &call, std::size_t index);
std::optional<std::string> textOf(const LibraryCall &call, std::size_t index);
/// Into a `std::string`, or into characters.
void storeText(Machine &machine, const Place &place, const std::string &text);

/// The number that an assumed argument spells.
std::optional<Value> numberOfArgument(const LibraryCall &call, const Term &text);
/// Reads the number that the text starts with, as `strtol` or `strtod` would for the type.
std::optional<Term> consumeNumber(llvm::StringRef &text, const Type *type, int base = 10);

} // namespace flatten::checker

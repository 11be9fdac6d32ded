// The user's files as bytes, tokens and ranges.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace flatten {

struct SourceFile;

/// Bytes [begin, end) of a file as it is on disk, BOM and carriage returns included.
struct Range {
  const SourceFile *file = nullptr;
  unsigned begin = 0;
  unsigned end = 0;

  explicit operator bool() const { return file != nullptr; }
  bool operator==(const Range &) const = default;
  bool contains(const Range &other) const {
    return file == other.file && begin <= other.begin && other.end <= end;
  }
  std::string_view text() const;
  /// Both count from 1.
  unsigned line() const;
  unsigned column() const;
};

/// From the raw lexer: directives and inactive branches are there too, and no macro is expanded.
struct Token {
  enum class Kind : std::uint8_t { Word, Literal, Punctuation, Comment };
  Kind kind = Kind::Word;
  bool inDirective = false;
  unsigned begin = 0;
  unsigned end = 0;
};

/// A file that is not a system, toolkit or runtime header. One object serves all its includers.
struct SourceFile {
  std::string path;        ///< Absolute, with symbolic links resolved.
  std::string displayName; ///< As the user would write it.
  std::string text;
  std::vector<unsigned> lineStarts;
  std::vector<Token> tokens;
  /// Conditional branches that some includer skipped, without `#if 0` and include guards.
  std::vector<Range> inactive;
  bool isInput = false;     ///< Compiled itself, not only included.
  bool isEditable = false;  ///< Lies under the project's root.
  bool isContested = false; ///< Not editable, as the programs that share it need different texts.
  bool seenAsC = false;     ///< Some C translation unit reads it.
};

/// The new text of each file that changes.
using NewTexts = std::map<const SourceFile *, std::string>;

} // namespace flatten

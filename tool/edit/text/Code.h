// New source text, made of literal strings and of pieces of the user's own.
#pragma once

#include "facts/Program.h"
#include "plan/Reasons.h"

#include <string>
#include <vector>

namespace flatten::edit {

class Code {
public:
  struct Piece {
    enum class Kind : std::uint8_t {
      Text,
      Source, ///< With the edits inside it applied.
      Unspellable,
    };
    Kind kind = Kind::Text;
    std::string text;
    Range range;
    /// Of a Source: its lines lose this indentation and get `text` in its place.
    std::string oldIndent;
    const Decl *names = nullptr; ///< Of a Text: the variable that it mentions.
    plan::Reason reason = plan::Reason::InMacro;

    bool operator==(const Piece &other) const {
      return kind == other.kind && text == other.text && range == other.range;
    }
  };

  Code() = default;
  // NOLINTBEGIN(*-explicit-constructor): code is written by concatenating these.
  Code(std::string text);
  Code(const char *text) : Code(std::string(text)) {}
  Code(const Range &source);
  Code(const Node *node);
  // NOLINTEND(*-explicit-constructor)
  static Code name(const Decl *variable);
  static Code reindented(const Range &source, std::string from, std::string to);
  /// Fails the rewrite of its family, but only if it ends up in the output.
  static Code unspellable(plan::Reason reason, const Range &where);

  bool operator==(const Code &) const = default;
  Code &operator+=(const Code &other);
  bool empty() const { return pieces.empty(); }

  std::vector<Piece> pieces;
};

Code operator+(Code left, const Code &right);
Code call(const Code &function, const std::vector<Code> &arguments);
/// A call of a function of the runtime.
Code runtime(const std::string &function, const std::vector<Code> &arguments);

/// Written as that one digit, where a macro or a named constant may be another in the next build.
bool isDigit(const Node *node, char digit);

/// The node, in parentheses if it binds less tightly than the operator that it is to stand beside.
enum class Beside : std::uint8_t { Sum, Product, Postfix };
Code operand(const Node *node, Beside context);

} // namespace flatten::edit

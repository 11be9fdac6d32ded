// A small program to ask questions about. Its nodes are picked by their text.
#pragma once

#include "analysis/Context.h"
#include "frontend/Snippet.h"

#include <gmock/gmock.h>

namespace flatten::analysis {

class Subject {
public:
  explicit Subject(const std::string &body, const std::string &declarations = "")
      : program(parseSnippet("#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n" +
                             declarations + "\nint main(int argc, char **) {\n" + body + "\n}\n")),
        context(program, false) {}

  /// The last node that is spelled so, and the innermost of several in one place.
  const Node *operator[](std::string_view text) const {
    const Node *found = nullptr;
    walk(program, [&](const Node *node) {
      if (node->range && node->range.text() == text &&
          (!found || node->range.begin >= found->range.begin))
        found = node;
    });
    if (!found)
      throw std::runtime_error("no node is spelled " + std::string(text));
    return found;
  }

  /// The first loop of main.
  const Node *loop() const { return findIn(program.main->body, isLoop); }

  Program program;
  Context context;
};

} // namespace flatten::analysis

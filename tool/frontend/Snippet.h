// Facts from a string, for unit tests.
#pragma once

#include "facts/Program.h"

#include <map>

namespace flatten {

/// The facts of one CUDA file, named input.cu. Code that does not compile ends the process.
Program parseSnippet(const std::string &code);

/// The same for several files, by name. Those that end in .h or .cuh are only included.
Program parseSnippets(const std::map<std::string, std::string> &files,
                      const std::vector<std::string> &flags = {});

class Frontend;
/// What would parse them.
Frontend snippetFrontend(const std::map<std::string, std::string> &files,
                         const std::vector<std::string> &flags = {});

} // namespace flatten

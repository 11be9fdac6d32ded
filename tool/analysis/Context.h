// What every part of the planner may ask about the program.
#pragma once

#include "analysis/Effects.h"
#include "analysis/Library.h"

namespace flatten::analysis {

struct Context {
  Context(const Program &program, bool assumeWholeProgram)
      : program(program), isWholeProgram(assumeWholeProgram || program.main),
        values(program, isWholeProgram), effects(values),
        hasManagedMemory(findIn(program, makesManagedMemory) != nullptr) {}

  const Program &program;
  bool isWholeProgram;
  Values values;
  Effects effects;
  bool hasManagedMemory;
};

} // namespace flatten::analysis

// What every stage may ask about the program. Each question has one answer, and each answer takes
// what it does not understand to do anything:
//
//   Library, Directives    what library calls do; inactive code and OpenMP
//   Scopes                 what a name means in another place
//   ControlFlow            what can run before, after or between
//   CallGraph              what a call can reach
//   PointsTo               what a pointer can refer to, and whether that has escaped
//   Effects                what code can touch
//   Values                 what a variable can hold
#pragma once

#include "analysis/Values.h"

namespace flatten::analysis {

struct Context {
  Context(const Program &program, bool assumeWholeProgram)
      : program(program), isWholeProgram(assumeWholeProgram || program.main), directives(program),
        scopes(program), flow(program), calls(program, isWholeProgram),
        pointsTo(program, isWholeProgram, calls),
        effects(program, directives, scopes, flow, calls, pointsTo),
        values(program, isWholeProgram, flow, calls, pointsTo, effects) {}

  const Program &program;
  bool isWholeProgram;
  Directives directives;
  Scopes scopes;
  ControlFlow flow;
  CallGraph calls;
  PointsTo pointsTo;
  Effects effects;
  Values values;
};

} // namespace flatten::analysis

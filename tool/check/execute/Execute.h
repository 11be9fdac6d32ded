// Runs a program symbolically, from an entry through its launches into the kernels.
#pragma once

#include "check/execute/Trace.h"

#include <memory>

namespace flatten::checker {

/// One way to start the program.
struct Scenario {
  /// `main`, or a routine of a library, whose numbers are inputs.
  const Decl *entry = nullptr;
  /// The real arguments. Only with them are files read.
  std::optional<std::vector<std::string>> words;
  /// Otherwise `argc`. Each argument spells an input, if the program asks it for a number.
  unsigned argumentCount = 1;
  /// If it is not empty, the last argument but one is this word, such as `-n`.
  std::string flag;
  /// `getopt` finds each option that takes a value, with such an argument.
  bool triesOptions = false;
  /// The numbers that the program asks for, in turn. They repeat.
  std::vector<Int> inputs;
  /// It takes the time for long loops and for single threads.
  bool isThorough = false;
  /// `cudaGetLastError` tells of a launch whose shape the device refuses.
  bool reportsRefusals = false;
};

std::unique_ptr<Trace> execute(const Program &program, const Scenario &scenario);

} // namespace flatten::checker

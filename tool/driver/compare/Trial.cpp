#include "driver/compare/Trial.h"

#include "driver/compare/Differences.h"
#include "driver/compare/RunFolder.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace flatten {
namespace {

constexpr unsigned runs = 3;
constexpr std::size_t mostBytesQuoted = 4000;

/// Linked around `main`. It creates the context, and then times the program until it exits.
constexpr StringRef clockSource = R"(
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double start;
static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}
static FILE *record(void) { return fopen(getenv("FLATTEN_COMPARE_RECORD"), "w"); }
static void stop(void) {
  const long microseconds = (now() - start) * 1e6;
  FILE *file = record();
  fprintf(file, "%ld", microseconds);
  fclose(file);
}

int __real_main(int argc, char **argv, char **environment);
int __wrap_main(int argc, char **argv, char **environment) {
  const cudaError_t error = cudaFree(0);
  if (error != cudaSuccess) {
    fprintf(record(), "no GPU: %s", cudaGetErrorString(error));
    return 1;
  }
  atexit(stop);
  start = now();
  return __real_main(argc, argv, environment);
}
)";

struct Version {
  std::string name;
  std::string program;
  std::vector<Observation> observations;

  std::optional<double> bestSeconds() const {
    return std::ranges::min(observations, {}, &Observation::seconds).seconds;
  }
};

llvm::Error build(const Trial &trial, const std::string &what, std::vector<std::string> words,
                  const std::string &output) {
  words.insert(words.begin(), trial.nvcc);
  words.insert(words.end(), {"-o", output});
  const std::string log = trial.scratch + "/build.log";
  auto exit = execute({.words = std::move(words), .output = log, .errors = log});
  if (!exit)
    return exit.takeError();
  if (exit->succeeded())
    return llvm::Error::success();
  return llvm::createStringError(
      what + " does not build; all flags of its build, -l too, go after '--'. nvcc says:\n" +
      StringRef(readFile(log).value_or("")).take_front(mostBytesQuoted).rtrim());
}

llvm::Expected<Observation> observe(const Trial &trial, const Version &version) {
  llvm::SmallString<128> home;
  if (const std::error_code error = fs::real_path(".", home))
    return llvm::createFileError(".", error);
  auto folder = RunFolder::create(trial.scratch + "/run", home.str().str());
  if (!folder)
    return folder.takeError();

  // Both versions run under one name, which they may print.
  const std::string program = trial.scratch + "/program";
  const std::string record = trial.scratch + "/record";
  std::ignore = fs::remove(program);
  std::ignore = fs::remove(record);
  if (const std::error_code error = fs::create_link(version.program, program))
    return llvm::createFileError(program, error);
  Command command{.words = {program},
                  .directory = folder->path(),
                  .environment = {"FLATTEN_COMPARE_RECORD=" + record},
                  .output = trial.scratch + "/stdout",
                  .errors = trial.scratch + "/stderr",
                  .mostSeconds = trial.mostSeconds};
  llvm::append_range(command.words, trial.arguments);
  // Only a file can be read again for each run.
  if (llvm::SmallString<128> input;
      !fs::real_path("/dev/stdin", input) && fs::is_regular_file(input))
    command.input = input.str();
  auto exit = execute(command);
  if (!exit)
    return exit.takeError();

  const std::string recorded = readFile(record).value_or("");
  if (StringRef cause = recorded; cause.consume_front("no GPU: "))
    return llvm::createStringError("--compare needs a GPU, and CUDA finds none to use: " + cause);
  // What a run that never ends has printed may be endless too.
  if (exit->ranOutOfTime)
    return Observation{.exit = *exit};
  Observation observation{*exit, readFile(command.output).value_or(""),
                          readFile(command.errors).value_or(""), folder->written()};
  if (std::uint64_t microseconds = 0; !StringRef(recorded).getAsInteger(10, microseconds))
    observation.seconds = static_cast<double>(microseconds) / 1e6;
  return observation;
}

std::string timesOf(const Version &original, const Version &rewritten) {
  const std::optional<double> before = original.bestSeconds();
  const std::optional<double> after = rewritten.bestSeconds();
  if (!before || !after)
    return "time: unknown, since a run did not reach exit\n";
  return llvm::formatv("time: original {0:f1} ms, rewritten {1:f1} ms, {2:f2} times as fast (best "
                       "of {3} runs, without creating the context)\n",
                       *before * 1e3, *after * 1e3, *before / std::max(*after, 1e-6), runs);
}

/// Two versions that both stop at their usage line agree, and have shown nothing.
std::string failureOf(const Version &version) {
  const auto failed = llvm::find_if(version.observations,
                                    [](const Observation &run) { return !run.exit.succeeded(); });
  if (failed == version.observations.end())
    return "";
  const StringRef errors = StringRef(failed->errors).take_back(mostBytesQuoted).rtrim();
  return "note: " + version.name + " " + failed->exit.describe() +
         (errors.empty() ? "" : ", and says:\n" + errors.str()) + "\n";
}

} // namespace

llvm::Expected<Verdict> runTrial(const Trial &trial) {
  const std::string clock = trial.scratch + "/clock";
  if (llvm::Error error = writeFile(clock + ".c", clockSource))
    return error;
  if (llvm::Error error = build(trial, "the clock", {"-c", clock + ".c"}, clock + ".o"))
    return error;
  Version original{"the original", trial.scratch + "/original.out"};
  Version rewritten{"the rewritten program", trial.scratch + "/rewritten.out"};

  for (unsigned round = 0; round < runs; ++round)
    for (Version *version : {&original, &rewritten}) {
      // The original runs before the other is built, so that a missing GPU is told of early.
      if (round == 0) {
        std::vector<std::string> words = version == &original ? trial.original : trial.rewritten;
        words.push_back("-Xlinker=--wrap=main," + clock + ".o");
        if (llvm::Error error = build(trial, version->name, words, version->program))
          return error;
      }
      if (llvm::Error error =
              observe(trial, *version).moveInto(version->observations.emplace_back()))
        return error;
      if (!version->observations.back().exit.ranOutOfTime)
        continue;
      const std::string message = llvm::formatv(
          "{0} did not end within {1} s; give it a smaller problem with --args, or more time with "
          "--time-limit",
          version->name, trial.mostSeconds);
      if (version == &original)
        return llvm::createStringError(message);
      return Verdict{"status: DIFFERS: " + message + "\n", true};
    }

  auto differences = differencesOf(original.observations, rewritten.observations);
  if (!differences)
    return differences.takeError();
  return Verdict{differences->report + timesOf(original, rewritten) + failureOf(original) +
                     failureOf(rewritten),
                 differences->differs};
}

} // namespace flatten

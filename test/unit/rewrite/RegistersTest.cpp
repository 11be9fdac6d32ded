#include "Harness.h"

#include "plan/tuning/Registers.h"

#include <llvm/Support/Regex.h>

namespace flatten::test {
namespace {

const std::string slight = "a[0][threadIdx.x] += 1;";
const std::string light = "for (int j = 0; j < m; j++) a[threadIdx.x][j] += 1;";
const std::string heavy =
    "double v[60]; for (int j = 0; j < 60; j++) v[j] = a[j][m]; a[0][0] = v[m];";

/// Stands in for ptxas. Under a bound, the rewritten kernel takes what that leaves it.
struct Needs {
  unsigned original = 0;
  unsigned rewritten = 0;
  unsigned withoutSpills = 0;
};

struct Case {
  std::string body;
  std::string launch;
  std::string before;
  std::string after;
  std::optional<Needs> needs;
  std::optional<unsigned> cap;
};

std::string boundIn(const std::string &text) {
  llvm::SmallVector<llvm::StringRef> parts;
  return llvm::Regex("(__(launch_bounds|maxnreg)__.*) sweep\\(", llvm::Regex::Newline)
                 .match(text, &parts)
             ? parts[1].str()
             : "none";
}

KernelUsages usageOf(const Needs &needs, const NewTexts &texts) {
  if (texts.empty())
    return {{"sweep", "sm_90", needs.original}};
  const std::string bound = boundIn(texts.begin()->second);
  unsigned allowed = 255;
  if (llvm::StringRef rest = bound; rest.consume_front("__maxnreg__("))
    rest.consumeInteger(10, allowed);
  else if (rest.consume_front("__launch_bounds__(") && !rest.consumeInteger(10, allowed))
    allowed = plan::registersFitting(allowed);
  return {{"sweep", "sm_90", std::min(needs.rewritten, allowed),
           allowed < needs.withoutSpills ? 8U : 0U}};
}

/// The bound that the kernel gets, or the reason for which its array keeps its table.
std::string boundOf(const Case &given) {
  const Program program = parseSnippet(
      given.before + "\n__global__ void sweep(float **a, int m) {" + given.body + "}\n" +
      given.after + "\nint main(int argc, char **) {\nint n = 600, m = 700;\n" + deepCopy +
      given.launch + "\n}\n");
  RewriteOptions options;
  options.compiler.capOf = [&](const std::string &) { return given.cap; };
  if (given.needs)
    options.compiler.measure = [&](const std::set<std::string> &, const NewTexts &texts) {
      return usageOf(*given.needs, texts);
    };
  const RewriteResult result = rewrite(
      program, options, [](const NewTexts &) { return std::nullopt; },
      [](const NewTexts &) { return std::nullopt; });
  const Diagnostic &verdict = result.diagnostics.front();
  if (verdict.name != "pitched")
    return verdict.notes[0].message.substr(0, verdict.notes[0].message.find(':'));
  const std::string bound = boundIn(result.texts.begin()->second);
  EXPECT_EQ(result.diagnostics.back().name == "kernel-bound", bound != "none");
  return bound;
}

std::string with(const std::string &block) { return "sweep<<<1, " + block + ">>>(d, m);"; }

TEST(Registers, FitAsInTheOccupancyCalculator) {
  EXPECT_EQ(plan::threadsFitting(32), 2048U);
  EXPECT_EQ(plan::threadsFitting(64), 1024U);
  EXPECT_EQ(plan::threadsFitting(65), 896U);
  EXPECT_EQ(plan::threadsFitting(255), 256U);
  EXPECT_EQ(plan::registersFitting(256), 255U);
  EXPECT_EQ(plan::registersFitting(257), 168U);
  EXPECT_EQ(plan::registersFitting(1024), 64U);
}

TEST(Registers, NeedNoBoundForNarrowBlocksOrSlightKernels) {
  EXPECT_EQ(boundOf({heavy, with("dim3(16, 16)")}), "none");
  EXPECT_EQ(boundOf({heavy, with("64") + with("128")}), "none");
  EXPECT_EQ(boundOf({slight, with("argc")}), "none");
}

TEST(Registers, OfALightKernelFitTheWidestBlock) {
  EXPECT_EQ(boundOf({light, with("argc")}), "__launch_bounds__(1024)");
  EXPECT_EQ(boundOf({light, "dim3 b(32); b.y = 16;" + with("b")}), "__launch_bounds__(1024)");
}

TEST(Registers, FollowTheLaunchsOwnConstants) {
  const std::string tile = "#define TILE 16";
  EXPECT_EQ(boundOf({heavy, "dim3 b(TILE, TILE);" + with("b"), tile}),
            "__launch_bounds__(TILE * TILE)");
  EXPECT_EQ(boundOf({heavy, "dim3 b; b.x = TILE + 1; b.y = 4;" + with("b"), tile}),
            "__launch_bounds__((TILE + 1) * 4)");
  EXPECT_EQ(boundOf({heavy, "const int t2 = 2 * width;" + with("t2"), "const int width = 64;"}),
            "__launch_bounds__(2 * width)");
}

TEST(Registers, AreNotBoundedByConstantsThatTheKernelCannotSee) {
  EXPECT_EQ(boundOf({light, with("TILE"), "", "#define TILE 16"}), "__launch_bounds__(1024)");
  EXPECT_EQ(boundOf({light, with("TILE"), "#define TILE 8", "#undef TILE\n#define TILE 16"}),
            "__launch_bounds__(1024)");
  EXPECT_EQ(boundOf({light, "const int t2 = 512;" + with("TILE"), "#define TILE t2"}),
            "__launch_bounds__(1024)");
  EXPECT_EQ(boundOf({light, with("A") + with("B"), "#define A 8\n#define B 16"}),
            "__launch_bounds__(1024)");
}

TEST(Registers, OfAHeavyKernelAreMeasured) {
  const auto boundFor = [](const std::string &block, Needs needs) {
    return boundOf({.body = heavy, .launch = with(block), .needs = needs});
  };
  EXPECT_EQ(boundFor("argc", {126, 128}), "none");
  EXPECT_EQ(boundFor("argc", {40, 90, 60}), "__maxnreg__(64)");
  EXPECT_EQ(boundFor("argc", {40, 90, 80}), "registers");
  EXPECT_EQ(boundFor("512", {40, 160, 100}), "__launch_bounds__(512)");
  // The original cannot take the wider of its launches either.
  EXPECT_EQ(
      boundOf({.body = heavy, .launch = with("128") + with("1024"), .needs = {{126, 128, 126}}}),
      "none");
  EXPECT_EQ(boundOf({heavy, with("argc")}), "registers-unknown");
}

TEST(Registers, KeepTheBuildsCap) {
  EXPECT_EQ(boundOf({.body = heavy, .launch = with("argc"), .cap = 48}), "none");
  EXPECT_EQ(boundOf({.body = light, .launch = with("512"), .cap = 128}), "none");
  EXPECT_EQ(boundOf({.body = light, .launch = with("B"), .before = "#define B 64", .cap = 128}),
            "__launch_bounds__(1024)");
}

TEST(Registers, OfACooperativeGridStayAsResident) {
  const auto boundFor = [](const std::string &blocks, std::optional<Needs> needs) {
    return boundOf(
        {.body = slight,
         .launch = "void *args[] = {&d, &m}; cudaLaunchCooperativeKernel((void *)sweep, " + blocks +
                   ", 64, args);",
         .needs = needs});
  };
  EXPECT_EQ(boundFor("4", std::nullopt), "none");
  EXPECT_EQ(boundFor("n", Needs{24, 32}), "none");
  EXPECT_EQ(boundFor("n", Needs{32, 40}), "__maxnreg__(32)");
  EXPECT_EQ(boundFor("n", std::nullopt), "registers-unknown");
}

} // namespace
} // namespace flatten::test

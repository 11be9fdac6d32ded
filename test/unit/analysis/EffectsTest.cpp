#include "Subject.h"
#include "analysis/DeviceWaits.h"
#include "analysis/Order.h"

namespace flatten::analysis {
namespace {

/// Whether `width * 4` has one value in a loop that also does this.
bool survives(const std::string &statement, const std::string &declarations = "",
              const std::string &before = "") {
  const Subject code(before + "for (int i = 0; i < argc; i++) {" + statement +
                         "; malloc(width * 4); }",
                     "int width = 8;" + declarations);
  return code.context.effects.isInvariant(code["width * 4"], code.loop());
}

TEST(Effects, KnownCodeTouchesOnlyWhatItIsGiven) {
  EXPECT_TRUE(survives("printf(\"%d\", width + rand())"));
  EXPECT_TRUE(survives("other[i] = width", "int *other = new int[9];"));
  EXPECT_TRUE(survives("if (cudaGetLastError() != cudaSuccess) width = 0"));
  EXPECT_TRUE(survives("\n#ifdef DEBUG\nprintf(\"%d\", width);\n#endif\n"));
}

TEST(Effects, AWriteCountsByAnyRoute) {
  EXPECT_FALSE(survives("size() = i", "int &size() { return width; }"));
  EXPECT_FALSE(survives("*(char *)&width = 1"));
  EXPECT_FALSE(survives("Guard guard", "struct Guard { ~Guard() { width++; } };"));
  EXPECT_FALSE(survives("next()", "void grow() { width++; } void (*next)() = grow;"));
  EXPECT_FALSE(
      survives("next()", "\n#include <functional>\nstd::function<void()> next = [] { width++; };"));
  EXPECT_FALSE(survives("elsewhere()", "void elsewhere();"));
  EXPECT_FALSE(survives("\n#ifdef GROW\nwidth += 2;\n#endif\n"));
}

TEST(Effects, CodeThatHasNoCallInTheTextRunsToo) {
  const std::string library =
      "\n#include <algorithm>\n#include <iostream>\n#include <new>\n#include <vector>\n";
  EXPECT_FALSE(
      survives("switch (i) { default: Guard g; }", "struct Guard { ~Guard() { width++; } };"));
  EXPECT_FALSE(
      survives("{ int x __attribute__((cleanup(done))); }", "void done(int *) { width++; }"));
  EXPECT_FALSE(survives("new Cell", "struct Cell { static void *operator new(size_t size) "
                                    "{ width++; return malloc(size); } };"));
  EXPECT_FALSE(
      survives("jobs.emplace_back()", library + "struct Id { int id = width++; }; "
                                                "struct Job { Id id; }; std::vector<Job> jobs;"));
  EXPECT_FALSE(survives("std::cout << section",
                        library + "std::ostream &section(std::ostream &o) { width++; return o; }"));
  EXPECT_FALSE(survives("std::reverse(two, two + 2)",
                        library + "struct Ref {} two[2]; void swap(Ref &, Ref &) { width++; }"));
}

TEST(Effects, APointerIsFollowedThroughLibrariesAndConversions) {
  const std::string library = "\n#include <algorithm>\n#include <new>\n#include <vector>\n";
  const std::string span = library + "struct Span { int *p; Span(int *q) : p(q) {} "
                                     "int *begin() { return p; } void set() { *p = 1; } };";
  EXPECT_FALSE(survives("*jobs[0].first = i", library + "std::vector<std::pair<int *, int>> jobs;",
                        "jobs.emplace_back(&width, 0);"));
  EXPECT_FALSE(survives("*std::begin(s) = i", span, "Span s(&width);"));
  EXPECT_FALSE(survives("for (Span s : one) *s.p = i", span, "int *one[] = {&width};"));
  EXPECT_FALSE(survives("std::for_each(one, one + 1, [](Span s) { *s.p = 1; })", span,
                        "int *one[] = {&width};"));
  EXPECT_FALSE(survives("(s.*method)()", span, "Span s(&width); auto method = &Span::set;"));
  EXPECT_FALSE(survives("new (&width) int(i)", library));
  EXPECT_FALSE(survives("printf(\"%d%n\", i, &width)"));
  EXPECT_FALSE(survives("fwrite(&i, 4, 1, file)", "", "FILE *file = fmemopen(&width, 4, \"r+\");"));
}

TEST(Effects, InitializersAndArrayBoundsReadToo) {
  const auto readsCount = [](const std::string &statement, const std::string &declarations = "") {
    const Subject code("g = new Stat; g->count = 1; for (int i = 0; i < argc; i++) {" + statement +
                           "}",
                       "struct Stat { int count; } *g;" + declarations);
    const PointsTo &pointsTo = code.context.pointsTo;
    return pointsTo.mayOverlap(pointsTo.cellsOf(code["g->count = 1"]->lhs()),
                               code.context.effects.of(code.loop()).reads);
  };
  EXPECT_FALSE(readsCount("char bar[argc];"));
  EXPECT_TRUE(readsCount("char bar[g->count + 1];"));
  EXPECT_TRUE(readsCount("Snap s{i};", "struct Snap { int t; int n = g->count; };"));
  EXPECT_TRUE(readsCount("argc -= first;", "thread_local int first = g->count;"));
}

TEST(Effects, AStatusThatAnotherFunctionSetsIsNoFailure) {
  EXPECT_FALSE(survives("poll(); if (state != cudaSuccess) width++",
                        "cudaError_t state; void poll() { state = cudaErrorNotReady; }"));
}

TEST(Effects, ACopyMayRunOnIntoTheNextMember) {
  const auto keepsColumns = [](const std::string &size) {
    const Subject code("struct { int rows, cols; } header{1, 1}; int raw[2] = {};"
                       "for (int i = 0; i < argc; i++) { memcpy(&header.rows, raw, " +
                       size + "); malloc(header.cols); }");
    return code.context.effects.isInvariant(code["header.cols"], code.loop());
  };
  EXPECT_TRUE(keepsColumns("sizeof(int)"));
  EXPECT_FALSE(keepsColumns("sizeof header"));
}

TEST(Effects, ALoopCanBeLeftByAnythingThatThrows) {
  const auto isLeft = [](const std::string &statement, const std::string &before) {
    const Subject code(before + "; try { for (int i = 0; i < argc; i++) " + statement +
                           "; } catch (...) {}",
                       "\n#include <sstream>\nstruct A { virtual ~A() {} }; struct B : A {};");
    const Effects &effects = code.context.effects;
    return effects.mayLeaveObserved(effects.of(code.loop()));
  };
  EXPECT_FALSE(isLeft("in >> argc", "std::istringstream in"));
  EXPECT_TRUE(isLeft("in >> argc", "std::istringstream in; in.exceptions(in.failbit)"));
  EXPECT_TRUE(isLeft("name.erase(4)", "std::string name"));
  EXPECT_TRUE(isLeft("dynamic_cast<B &>(a)", "A a"));
}

TEST(Order, AGlobalIndexIsReadAtExitAndInHandlers) {
  const auto isLive = [](const std::string &after, const std::string &declarations) {
    const Subject code("try { count(); } catch (int) { return i; }",
                       "int i; void check() { throw 1; }" + declarations +
                           "void count() { for (i = 0; i < 4; i++) {}" + after + "}");
    const Node *loop = code["for (i = 0; i < 4; i++) {}"];
    return isLiveAfter(loop->step()->operand()->decl, loop, code.context);
  };
  EXPECT_FALSE(isLive("i = 0;", ""));
  EXPECT_TRUE(isLive("check(); i = 0;", ""));
  EXPECT_TRUE(isLive("", "struct Report { ~Report() { printf(\"%d\", i); } } report;"));
}

TEST(Effects, AWaitLetsAKernelsWritesIn) {
  const Subject code("count<<<1, 1>>>(); for (int i = 0; i < argc; i++) { cudaDeviceSynchronize(); "
                     "malloc(width * 4); }",
                     "__managed__ int width; __global__ void count() { width++; }");
  EXPECT_FALSE(code.context.effects.isInvariant(code["width * 4"], code.loop()));
}

/// Whether `cudaFree(spare)` could go without a wait in its place.
bool isWaitNeeded(const std::string &before, const std::string &after) {
  const Subject code("int *flag, *spare, *x, seen; cudaMallocManaged(&flag, 4); cudaMalloc(&spare, "
                     "4); cudaMalloc(&x, 8);" +
                         before + "; cudaFree(spare);" + after,
                     "__global__ void set(int *flag) { *flag = 1; }");
  const Node *release = code["cudaFree(spare)"];
  return DeviceWaits(code.context, {release}).isNeededAt(release, Wait::Device);
}

TEST(DeviceWaits, AWaitIsNeededBetweenAKernelAndItsReader) {
  const std::string launch = "set<<<1, 1>>>(flag);";
  EXPECT_TRUE(isWaitNeeded(launch, "return *flag;"));
  EXPECT_FALSE(isWaitNeeded("", "return *flag;"));
  EXPECT_FALSE(isWaitNeeded(launch, "return argc;"));
  EXPECT_FALSE(isWaitNeeded(launch + "cudaDeviceSynchronize()", "return *flag;"));
  EXPECT_FALSE(
      isWaitNeeded(launch, "cudaMemcpy(&seen, x, 4, cudaMemcpyDeviceToHost); return *flag;"));
}

TEST(DeviceWaits, OnlyACertainWaitTakesItsPlace) {
  const std::string launch = "set<<<1, 1>>>(flag);";
  EXPECT_TRUE(isWaitNeeded(launch + "if (argc) cudaDeviceSynchronize()", "return *flag;"));
  EXPECT_TRUE(
      isWaitNeeded(launch + "cudaMemcpy(x, x + 1, 4, cudaMemcpyDeviceToDevice)", "return *flag;"));
}

} // namespace
} // namespace flatten::analysis

#include "Subject.h"
#include "analysis/DeviceWaits.h"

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

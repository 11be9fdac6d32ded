#include "Harness.h"

namespace flatten::test {
namespace {

std::string outcomeOf(const std::string &row, const std::string &use) {
  return rewriteMain("n += argc; float **a = make(n, m); touch<<<n, m>>>(a);" + use, R"(
float **make(int rows, int columns) {
  float **t;
  cudaMallocManaged(&t, rows * sizeof(float *) + rows * columns * sizeof(float));
  for (int i = 0; i < rows; i++) t[i] = (float *)(t + rows) + )" + row + R"(;
  return t;
}
void clear(float **t, int rows, int columns) { cudaMemset((char *)t + 8 * rows, 0, rows * columns * 4); }
)")
      .outcomes;
}

TEST(InlineTables, GoIfTheRowsAreDenseAndInOrder) {
  EXPECT_EQ(outcomeOf("i * columns", ""), "pitched");
  EXPECT_EQ(outcomeOf("(rows - 1 - i) * columns", ""), "unchanged type-erased");
  EXPECT_EQ(outcomeOf("i / 2 * columns", ""), "unchanged type-erased");
  EXPECT_EQ(outcomeOf("i * (columns - 1)", ""), "unchanged type-erased");
}

TEST(InlineTables, GoOnlyIfEveryOffsetIsTheirSize) {
  EXPECT_EQ(outcomeOf("i * columns", "clear(a, n, m);"), "pitched");
  EXPECT_EQ(outcomeOf("i * columns", "clear(a, n, m); clear(make(n / 2, m), n / 2, m);"),
            "pitched");
  EXPECT_EQ(outcomeOf("i * columns", "clear(make(argc, m), 0, 1);"), "unchanged type-erased");
  EXPECT_EQ(outcomeOf("i * columns", "clear(a, n + 1, 1);"), "unchanged type-erased");
  EXPECT_EQ(outcomeOf("i * columns", "n++; clear(a, n, 1);"), "unchanged type-erased");
  EXPECT_EQ(outcomeOf("i * columns", "if (argc) a = make(n / 2, m); clear(a, n, 1);"),
            "unchanged type-erased");
}

} // namespace
} // namespace flatten::test

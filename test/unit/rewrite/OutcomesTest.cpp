#include "Harness.h"

namespace flatten::test {
namespace {

std::string outcomesWith(const std::string &loop, const std::string &declarations = "") {
  return withRows(loop, declarations).outcomes;
}
const std::string rows = "for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * 4);\n";

TEST(Loops, AnyCountedLoopMakesAView) {
  EXPECT_EQ(outcomesWith(rows), "pitched");
  EXPECT_EQ(outcomesWith("for (int i = n - 1; i >= 0; --i) cudaMallocManaged(a + i, m * 4);"),
            "pitched");
  EXPECT_EQ(outcomesWith("int i = 0; while (i < n) { cudaMallocManaged(&a[i], m * 4); i++; }"),
            "pitched");
  EXPECT_EQ(
      outcomesWith(
          "for (int i = 0; n > i; i += 1) { float *p; cudaMallocManaged(&p, m * 4); a[i] = p; }"),
      "pitched");
}

TEST(Loops, OneThatSkipsRowsIsKept) {
  EXPECT_EQ(outcomesWith("for (int i = 0; i < n; i += 2) cudaMallocManaged(&a[i], m);"),
            "block irregular-loop");
  EXPECT_EQ(
      outcomesWith(
          "for (int i = 0; i < n; i++) { if (i == argc) break; cudaMallocManaged(&a[i], m); }"),
      "block irregular-loop");
  EXPECT_EQ(
      outcomesWith(
          "for (int i = 0; i < n; i++) { cudaSetDevice(i % 2); cudaMallocManaged(&a[i], m); }"),
      "block irregular-loop");
}

TEST(Loops, ADoLoopCountsOnlyIfItsFirstTurnIsInRange) {
  const std::string loop = "int i = 0; do cudaMallocManaged(&a[i], m * 4); while (++i < ";
  EXPECT_EQ(outcomesWith(loop + "n);"), "pitched");
  EXPECT_EQ(outcomesWith(loop + "argc - 1);"), "block irregular-loop");
}

TEST(Shifts, MustMoveEveryRowAlike) {
  EXPECT_EQ(outcomesWith(rows + "for (int i = 0; i < n; i++) a[i] += 2;"), "pitched");
  EXPECT_EQ(outcomesWith(rows + "for (int i = 1; i < n; i++) a[i] += 2;"), "block uneven-shift");
  EXPECT_EQ(outcomesWith(rows + "for (int i = 0; i < n; i++) a[i] += i;"), "block uneven-shift");
  EXPECT_EQ(outcomesWith(rows + "for (int i = 0; i < n; i++) { a[i] += 2; a[0][0] = 1; }"),
            "block uneven-shift");
  EXPECT_EQ(outcomesWith(rows + "float **b = a; for (int i = 0; i < n; i++) a[i]++; b[0][0] = 1;"),
            "block shared-table");
}

TEST(Chains, MustKeepTheRowsEvenlySpaced) {
  const std::string first = "cudaMallocManaged(&a[0], n * m * 8); for (int i = 1; i < n; i++) ";
  EXPECT_EQ(outcomesWith(first + "a[i] = a[i - 1] + m;"), "pitched");
  EXPECT_EQ(outcomesWith(first + "a[i] = a[0] + i * m;"), "pitched");
  EXPECT_EQ(outcomesWith(first + "a[i] = a[i - 1] + i;"), "unchanged uneven-rows");
  EXPECT_EQ(outcomesWith(first + "a[i] = a[0] + i * m + 1;"), "unchanged uneven-rows");
  EXPECT_EQ(outcomesWith(first + "a[i] = a[i - 1] + m--;"), "unchanged uneven-rows");
}

TEST(Chains, MustStayInOneBlock) {
  EXPECT_EQ(
      outcomesWith("float *p, *q; cudaMalloc(&p, 1 << 24); cudaMalloc(&q, 1 << 24);"
                   "for (int i = 0; i < 9; i++) { a[i] = p + i * m; a[i + 9] = q + (i + 9) * m; }"),
      "unchanged uneven-rows");
}

TEST(Chains, AreNotFinishedAheadOfAWayOutOrADivision) {
  const std::string first = "cudaMallocManaged(&a[0], n * m * 8);";
  const std::string links = "for (int i = 1; i < argc; i++) a[i] = a[i - 1] + ";
  EXPECT_EQ(outcomesWith(first + "if (argc == 1) return 0;" + links + "m;"),
            "unchanged uneven-rows");
  EXPECT_EQ(outcomesWith(first + links + "m / (argc - 1);"), "unchanged uneven-rows");
  EXPECT_EQ(outcomesWith(first + "int w = m + 2;" + links + "w; m *= 2; a[9] = a[8] + (m + 2);"),
            "unchanged uneven-rows");
  EXPECT_EQ(outcomesWith("float *p; cudaMalloc(&p, 1 << 24);"
                         "for (int i = 0; i < argc; i++) a[i] = p + i * (m / argc);"),
            "unchanged uneven-rows");
}

TEST(Shifts, AreNotMadeForAStartThatWraps) {
  EXPECT_EQ(outcomesWith("const unsigned halo = 2; a += halo;"
                         "for (int i = -halo; i < 9; i++) cudaMallocManaged(&a[i], m);"),
            "block irregular-loop");
}

TEST(Rows, MayBeFreedOutOfSightIfTheLoopThatFreesThemMayNotRun) {
  EXPECT_EQ(outcomesWith(rows + "if (argc > 1) destroy(a, n); else drop(a[1]);",
                         "void drop(float *); void destroy(float **t, int n) "
                         "{ for (int i = 0; i < n; i++) cudaFree(t[i]); }"),
            "unchanged row-may-be-freed");
}

TEST(Rows, MayGoToCodeOutOfSightThatCannotBeTheOneToFreeThem) {
  const std::string frees = "for (int i = 0; i < n; i++) cudaFree(a[i]);";
  EXPECT_EQ(outcomesWith(rows + "MPI_Send(a[1]);", "extern \"C\" int MPI_Send(void *);"),
            "pitched");
  EXPECT_EQ(outcomesWith(rows + "use(a[1]);" + frees, "void use(float *);"), "pitched");
  EXPECT_EQ(outcomesWith(rows + "use(a[1]);", "void use(float *);"), "unchanged row-may-be-freed");
}

TEST(Allocators, StreamOrderedRowsAreKept) {
  EXPECT_EQ(outcomesWith("for (int i = 0; i < n; i++) cudaMallocAsync(&a[i], m * 4, 0);"),
            "unchanged stream-ordered");
}

TEST(Helpers, OneMayMakeTheTableAndAnotherItsRows) {
  EXPECT_EQ(rewriteMain("float **a; table(a, argc); fill(a, argc, m); touch<<<n, m>>>(a);", R"(
void table(float **&t, int n) { cudaMallocManaged(&t, n * sizeof(float *)); }
void fill(float **t, int n, int m) { for (int i = 0; i < n; i++) cudaMallocManaged(&t[i], m * 4); }
)")
                .outcomes,
            "pitched");
}

TEST(Widths, DecideBetweenViewAndBlock) {
  EXPECT_EQ(outcomesWith("for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], (i + m) * 4);"),
            "block jagged");
  EXPECT_EQ(outcomesWith("for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m++);"),
            "block impure-width");
}

TEST(Uses, ThatNeedATableKeepIt) {
  EXPECT_EQ(outcomesWith(rows + "std::swap(a[0], a[1]);"), "block row-repointed");
  EXPECT_EQ(outcomesWith(rows + "void *p = a;"), "block type-erased");
  EXPECT_EQ(outcomesWith(rows + "if (!a[argc]) return 1;"), "block null-rows");
  EXPECT_EQ(outcomesWith(rows + "use(&a[1]);", "void use(float **entry) {}"), "block entry-shared");
  EXPECT_EQ(outcomesWith(rows + "\n#ifdef FLIP\na[0] = a[1];\n#endif\n"), "block inactive-code");
}

TEST(Uses, OutOfSightKeepEverything) {
  EXPECT_EQ(outcomesWith(rows + "solve(a);", "void solve(float **);"),
            "unchanged defined-elsewhere");
  EXPECT_EQ(outcomesWith(rows + "take(a[0]);", "void take(float *);"),
            "unchanged row-may-be-freed");
  EXPECT_EQ(outcomesWith(rows + "auto f = &use; use(a);", "void use(float **) {}"),
            "block called-indirectly");
}

TEST(Uses, InInactiveCodeMayReadAndPassOn) {
  EXPECT_EQ(
      outcomesWith(rows + "\n#ifdef DEBUG\nprintf(\"%f\", a[0][0]); show(1, a);\n#endif\n",
                   "void show(int k, const float *const *b) { if (b) printf(\"%f\", b[k][k]); }"),
      "pitched");
}

TEST(Sharing, ACopyOfTheTableBeforeItsRowsBlocksTheView) {
  EXPECT_EQ(outcomesWith("float **b = a;" + rows + "b[0][0] = 1;"), "block shared-table");
  EXPECT_EQ(outcomesWith(rows + "float **b = a; b[0][0] = 1;"), "pitched");
}

TEST(Sharing, AHelperThatMakesRowsTakesAReference) {
  const std::string helper =
      "void fill(float **t, int n) { for (int i = 0; i < n; i++) cudaMallocManaged(&t[i], 64); }";
  EXPECT_THAT(rewriteMain(managedTable + "fill(a, n); touch<<<n, 16>>>(a);", helper).text,
              testing::HasSubstr("void fill(flatten_rt::Pitched<float, 2> &t, int n)"));
}

TEST(Sharing, ReplacingSomeRowsBlocksTheView) {
  EXPECT_EQ(outcomesWith(rows + "for (int i = 0; i < 3; i++) cudaMallocManaged(&a[i], 8);"),
            "block partly-refilled");
}

TEST(ErrorChecks, ThatAlsoLogAreNotMoved) {
  EXPECT_EQ(outcomesWith("for (int i = 0; i < n; i++) LOG(cudaMallocManaged(&a[i], m));",
                         "#define LOG(x) printf(\"%d\", x)"),
            "block busy-error-check");
  EXPECT_EQ(outcomesWith("for (int i = 0; i < n; i++) PASS(cudaMallocManaged(&a[i], m));",
                         "#define PASS(x) (x)"),
            "pitched");
}

TEST(Faults, WithTwoReadingsAreNotRepaired) {
  const Rewritten result =
      rewriteMain("float **d; cudaMalloc(&d, n * m * sizeof(float)); touch<<<n, m>>>(d);");
  EXPECT_EQ(result.faults, "table-without-rows");
  EXPECT_TRUE(result.faultRemains);
  EXPECT_EQ(result.text, "");
}

TEST(Faults, AreNotSeenInAGlobalStagingArray) {
  EXPECT_EQ(rewriteMain(R"(for (int i = 0; i < 8; i++) cudaMalloc(&t[i], m * 4);
                           cudaMalloc(&d, sizeof t);
                           cudaMemcpy(d, t, sizeof t, cudaMemcpyHostToDevice);
                           touch<<<8, m>>>(d);)",
                        "float *t[8], **d;")
                .faults,
            "");
}

} // namespace
} // namespace flatten::test

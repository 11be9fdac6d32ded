#include "Harness.h"

namespace flatten::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string maker = R"(
  float **make(int n, int m) {
    float **a;
    cudaMallocManaged(&a, n * sizeof(float *));
    for (int i = 0; i < n; i++) cudaMallocManaged(&a[i], m * sizeof(float));
    return a;
  }
)";

bool isRestricted(const std::string &launches, const std::string &inKernel = "",
                  const std::string &helpers = "") {
  const std::string kernel =
      "float **__managed__ other; __global__ void sum(float **to, float **from) {" + inKernel +
      "for (int k = 0; k < 9; k++) to[0][threadIdx.x] += from[k][threadIdx.x]; }\n";
  const Rewritten result = rewriteMain("float **x = make(n, m), **y = make(n, m);\n" + launches,
                                       maker + kernel + helpers);
  EXPECT_EQ(result.outcomes, "pitched");
  return result.text.find("FLATTEN_RESTRICT(to") != std::string::npos;
}

TEST(NoAlias, HoldsForSeparateAllocations) {
  EXPECT_TRUE(isRestricted("sum<<<1, m>>>(x, y); sum<<<1, m>>>(y, x);"));
  EXPECT_TRUE(isRestricted("for (;;) { sum<<<1, m>>>(x, y); std::swap(x, y); }"));
  EXPECT_TRUE(isRestricted("for (;;) { sum<<<1, m>>>(x, y); float **z = x; x = y; y = z; }"));
  EXPECT_TRUE(
      isRestricted("run(x, y);", "", "void run(float **p, float **q) { sum<<<1, 1>>>(p, q); }"));
}

TEST(NoAlias, FailsIfAnyLaunchMayAlias) {
  EXPECT_FALSE(isRestricted("sum<<<1, m>>>(x, y); sum<<<1, m>>>(x, x);"));
  EXPECT_FALSE(isRestricted("float **z = x; sum<<<1, m>>>(x, z);"));
  EXPECT_FALSE(isRestricted("if (argc > 1) y = x; sum<<<1, m>>>(x, y);"));
  EXPECT_FALSE(isRestricted("sum<<<1, m>>>(x, argc ? x : y);"));
  EXPECT_FALSE(isRestricted("sum<<<1, m>>>(x, x + 1);"));
  EXPECT_FALSE(isRestricted("float **z = x; std::swap(z, y); sum<<<1, m>>>(x, y);"));
  EXPECT_FALSE(isRestricted("run(x, y); run(y, y);", "",
                            "void run(float **p, float **q) { sum<<<1, 1>>>(p, q); }"));
  EXPECT_FALSE(isRestricted("set(&y, x); sum<<<1, m>>>(x, y);", "",
                            "void set(float ***p, float **q) { *p = q; }"));
  EXPECT_FALSE(isRestricted("y = same(x); sum<<<1, m>>>(x, y);", "",
                            "float **same(float **p) { return p; }"));
}

TEST(NoAlias, FailsIfTheKernelHasAnotherRoute) {
  EXPECT_FALSE(isRestricted("other = x; sum<<<1, m>>>(x, y);", "other[0][0] = 1;"));
  EXPECT_FALSE(isRestricted("sum<<<1, m>>>(x, y);", "__syncthreads();"));
  EXPECT_FALSE(isRestricted("sum<<<1, m>>>(x, y);", "__threadfence();"));
}

std::string layoutFor(const std::string &access, const std::string &inMain = "") {
  return rewriteMain(deepCopy + inMain + "for (;;) walk<<<n, 256>>>(d);",
                     "__global__ void walk(float **a) { int x = blockIdx.x * blockDim.x + "
                     "threadIdx.x, y = blockIdx.y;" +
                         access + "}")
      .text;
}

TEST(Layout, FollowsTheLanes) {
  EXPECT_THAT(layoutFor("a[x][y] = 1;"), HasSubstr("a.data[y * a.pitch + x]"));
  EXPECT_THAT(layoutFor("a[x][y] = 1;"), HasSubstr("Transposed<float, 2, 0>"));
  EXPECT_THAT(layoutFor("a[y][x] = 1;"), Not(HasSubstr("Transposed")));
  EXPECT_THAT(layoutFor("a[x / 700][x % 700] = 1;"), Not(HasSubstr("Transposed")));
}

TEST(Layout, KeepsRowsThatAreUsedAsRows) {
  EXPECT_THAT(layoutFor("for (int j = 1; j < 700; j++) a[x][j] += a[x][j - 1];"),
              Not(HasSubstr("Transposed")));
  EXPECT_THAT(layoutFor("a[x][y] = *(&a[x][y] + 1);"), Not(HasSubstr("Transposed")));
  EXPECT_THAT(layoutFor("a[x][y] = 1;", "cudaMemset(t[3], 0, m);"), Not(HasSubstr("Transposed")));
}

} // namespace
} // namespace flatten::test

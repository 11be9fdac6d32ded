#include "analysis/Threads.h"

#include "Subject.h"

namespace flatten::analysis {
namespace {

class Kernel : Subject {
public:
  explicit Kernel(const std::string &body, const std::string &declarations = "")
      : Subject("", declarations + R"(
          __global__ void kernel(float *a, float *b, int *count, int n, float dt) {
            int j = blockIdx.x * blockDim.x + threadIdx.x;
            int i = blockIdx.y * blockDim.y + threadIdx.y;
          )" + body + "\n}"),
        kernel(*llvm::find_if(program.functions, [](const Decl *one) { return one->isKernel; })) {}

  bool cooperates() const { return cooperationIn(kernel, context) != nullptr; }
  bool actsOutside() const { return outsideEffectIn(kernel, context) != nullptr; }
  bool canBeCopied() const { return analysis::canBeCopied(kernel, context); }
  bool roundsAlike() const { return analysis::roundsAlike(kernel, 'y', context); }

private:
  const Decl *kernel;
};

TEST(Threads, AreIndependentWhateverTheBodyMakesOfTheirPlaces) {
  EXPECT_FALSE(Kernel("a[i * n + j] = threadIdx.x % 2 + gridDim.y;").cooperates());
  EXPECT_FALSE(Kernel("atomicAdd(count, i);").cooperates());
}

TEST(Threads, CooperateThroughWarpsBlocksAndOrder) {
  for (const char *body :
       {"__shared__ float s; s = 1;", "__syncthreads();", "a[j] = __shfl_sync(~0u, b[j], 0);",
        "atomicAdd(a, b[j]);", "a[atomicAdd(count, 1)] = j;", "a[j] = ::threadIdx.x;",
        "a[j] = [] { return threadIdx.x; }();"})
    EXPECT_TRUE(Kernel(body).cooperates()) << body;
  EXPECT_TRUE(Kernel("a[j] = f();", "__device__ int f() { return threadIdx.x; }").cooperates());
  EXPECT_TRUE(
      Kernel("a[j] = f();", "__device__ int f(int t = threadIdx.x) { return t; }").cooperates());
}

TEST(Threads, ActOutsideByOutputSignalsAndTraps) {
  EXPECT_FALSE(Kernel("a[j] = sqrtf(b[j]);").actsOutside());
  for (const char *body : {R"(printf("%d", i);)", "while (*(volatile int *)count) {}", "__trap();",
                           R"(asm("trap;");)"})
    EXPECT_TRUE(Kernel(body).actsOutside()) << body;
}

TEST(Threads, BodyWithStateOrANameIsNotCopied) {
  EXPECT_TRUE(Kernel("__shared__ float s; s = 1;").canBeCopied());
  EXPECT_FALSE(Kernel("static int calls; calls++;").canBeCopied());
  EXPECT_FALSE(Kernel("*count = HERE;", "#define HERE __LINE__\n").canBeCopied());
}

TEST(Threads, RoundAlikeOnlyIfNoFusedProductCanBeShared) {
  EXPECT_TRUE(Kernel("a[i * n + j] += dt * (b[i * n + j] + b[(i + 1) * n + j]);").roundsAlike());
  for (const char *body :
       {"a[i * n + j] += dt * dt;", "a[i * n + j] += n ? dt * b[i * n + j] : 0.0f;",
        "float s = 0; if (n) s = dt * b[i * n + j]; a[i * n + j] += s;",
        "a[i * n + j] += dt * b[j];", "a[i * n + j] = dt * b[i * n + j] + dt * b[(i + 1) * n + j];",
        "for (int k = 0; k < 3; k++) a[i * n + j] += dt * b[(i + k) * n + j];",
        "a[i * n + j] += b[i * n + j] * n;", "a[i * n + j] += dt * b[i / 2];"})
    EXPECT_FALSE(Kernel(body).roundsAlike()) << body;
  for (const char *body : {"a[i * n + j] = dt * b[i * n + j]; if (n) a[i * n + j] += 1;",
                           "const float w[2] = {1, 3}; a[i * n + j] += w[n] * b[i * n + j];",
                           "a[i * n + j] += expf(n);"})
    EXPECT_FALSE(Kernel(body).roundsAlike()) << body;
}

} // namespace
} // namespace flatten::analysis

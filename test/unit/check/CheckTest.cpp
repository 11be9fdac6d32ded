#include "check/Check.h"

#include "frontend/Snippet.h"

#include <gmock/gmock.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/raw_ostream.h>

namespace flatten {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string prelude = R"(
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <getopt.h>
__global__ void fill(int *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
// Shows a number in a finding.
static inline void show(int n) { int *x; cudaMalloc(&x, 4); cudaMemset(x, 0, n + 1); fill<<<1, 1>>>(x); }
)";

/// Each diagnostic as "name: message", then its fixes.
std::string findingsOf(const std::string &code, const CheckOptions &options = {}) {
  const Program program = parseSnippet(code);
  std::string text;
  for (const Diagnostic &diagnostic : check(program, options, {}).diagnostics) {
    text += diagnostic.name + ": " + diagnostic.message + "\n";
    for (const Diagnostic::FixIt &fix : diagnostic.fixIts)
      text += fix.text + "\n";
  }
  return text;
}

std::string inMain(const std::string &body, const std::string &declarations = "",
                   const CheckOptions &options = {}) {
  return findingsOf(declarations + prelude + "int main(int argc, char **argv) {\n" + body + ";\n}",
                    options);
}

/// The body of a kernel with `t`, `s[256]`, and the arrays `a` and `b` of 1024 ints.
std::string inKernel(const std::string &body, const std::string &shape = "1, 256") {
  return inMain("int *a, *b; cudaMalloc(&a, 4096); cudaMalloc(&b, 4096);"
                "run<<<" +
                    shape + ">>>(a, b)",
                "__global__ void run(int *a, int *b) { __shared__ int s[256];"
                "const int t = threadIdx.x;\n" +
                    body + "; }");
}

auto shows(int number) { return HasSubstr("bytes 0 to " + std::to_string(number) + " "); }

class InputFile {
public:
  explicit InputFile(llvm::StringRef contents) {
    int descriptor = 0;
    EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("input", "txt", descriptor, path));
    remover.setFile(path);
    llvm::raw_fd_ostream(descriptor, true) << contents;
  }
  CheckOptions options() const { return {.arguments = Words{path.str().str()}}; }

private:
  llvm::SmallString<64> path;
  llvm::FileRemover remover;
};

TEST(Arguments, OptionsAreParsedAsTheLibraryWould) {
  const std::string code = R"(
    static option all[] = {{"rows", required_argument, 0, 'r'}, {}};
    int n = 5, rows = 1;
    for (int c; (c = getopt_long(argc, argv, "vn:", all, 0)) != -1;)
      switch (c) { case 'n': n = atoi(optarg); break; case 'r': rows = atoi(optarg); break;
                   case 'v': n *= 2; }
    show(n * rows + (optind < argc ? atoi(argv[optind]) : 0)))";
  EXPECT_THAT(inMain(code), shows(5));
  EXPECT_THAT(inMain(code, "", {.arguments = Words{"1000", "-vn7", "--rows", "3", "-v"}}),
              shows(1042));
}

TEST(Arguments, ALoopOverWordsEndsAtTheDefaults) {
  const std::string code = R"(int n = 9;
    for (int i = 1; i < argc; i++) if (!strcmp(argv[i], "-n")) sscanf(argv[++i], "%d", &n);
    show(n))";
  EXPECT_THAT(inMain(code), shows(9));
  EXPECT_THAT(inMain(code, "", {.arguments = Words{"-q", "-n", "77"}}), shows(77));
}

TEST(Arguments, AssumedOnesPassTheProgramsTests) {
  EXPECT_THAT(inMain("int n = atoi(argv[1]); if (n % 32) return 1; show(n)"), shows(1024));
}

TEST(Arguments, ACommentDoesNotAskForRoundSizesButAMessageDoes) {
  const std::string code = R"(int n = argc > 1 ? atoi(argv[1]) : 64, *x;
    cudaMalloc(&x, n * 4); fill<<<(n + 31) / 32, 32>>>(x);)";
  EXPECT_THAT(inMain(code + "// a multiple of 32\n"), HasSubstr("out-of-bounds"));
  EXPECT_EQ(inMain(code + "puts(\"a multiple of 32\")"), "");
}

TEST(Files, GiveSizes) {
  const InputFile text("# rows\n3 4\n10 20 30\n");
  EXPECT_THAT(inMain(R"(FILE *f = fopen(argv[1], "r"); char line[80]; int a, b, x, sum = 0;
    fgets(line, 80, f); fscanf(f, "%d %d", &a, &b);
    while (fscanf(f, "%d", &x) == 1) sum += x;
    show(a * b + sum))",
                     "", text.options()),
              shows(72));
  EXPECT_THAT(inMain(R"(std::ifstream in(argv[1]); std::string line; int a, b;
    if (!in.is_open()) return 1;
    std::getline(in, line); in >> a >> b; show(a * b + line.size()))",
                     "#include <fstream>\n#include <string>\n", text.options()),
              shows(18));
  const InputFile binary(llvm::StringRef("\7\1\0\0", 4));
  EXPECT_THAT(
      inMain(R"(int n; fread(&n, 4, 1, fopen(argv[1], "rb")); show(n))", "", binary.options()),
      shows(263));
}

TEST(Files, OneThatIsNotAsExpectedLeavesItsSizesUndecided) {
  const std::string code = R"(int n = 8; fscanf(fopen(argv[1], "r"), "%d", &n); show(n))";
  const InputFile words("none");
  EXPECT_THAT(inMain(code, "", words.options()),
              AllOf(HasSubstr("does not hold what is read"), testing::Not(shows(8))));
  EXPECT_THAT(inMain(code, "", {.arguments = Words{"no such file"}}),
              AllOf(HasSubstr("cannot read 'no such file'"), testing::Not(shows(8))));
}

TEST(Files, StreamsAndStringsParseAHeader) {
  const InputFile file("P2\n# note\nsize=12\n3 4 5");
  EXPECT_THAT(inMain(R"(std::ifstream in(argv[1]); std::string line; in >> line; in.ignore();
    while (in.peek() == '#') std::getline(in, line);
    std::getline(in, line);
    int n = std::stoi(line.substr(line.find('=') + 1));
    for (int x; in >> x;) n += x;
    show(n))",
                     "#include <fstream>\n#include <string>\n", file.options()),
              shows(24));
}

TEST(Arguments, AFlagIsTriedWithANumber) {
  EXPECT_THAT(inMain(R"(int n = 64, *x;
    for (int i = 1; i < argc; i++) if (!strcmp(argv[i], "-n")) n = atoi(argv[++i]);
    cudaMalloc(&x, n * 4); fill<<<(n + 63) / 64, 64>>>(x))"),
              HasSubstr("only 1003 elements"));
}

TEST(Loops, AFlagThatOneSetsGuardsWhatFollows) {
  EXPECT_THAT(inKernel("bool inside; for (int k = 0; k < 9; k++) { inside = false;"
                       "if (t > k) inside = true; if (k == 8) break; } if (inside) s[t + 1] = 0"),
              HasSubstr("index 256 of 's'"));
}

TEST(Loops, ShortOnesAreRun) {
  EXPECT_THAT(inMain(R"(int shape[] = {3, 4, 5}, n = 1, *x;
    for (int i = 0; i < 3; i++) n *= shape[i];
    cudaMalloc(&x, n); fill<<<1, n>>>(x))"),
              HasSubstr("only 15 elements"));
}

TEST(Libraries, EachRoutineIsAnEntry) {
  const std::string routine = "void run(int *out, int n) { int *x; cudaMalloc(&x, SIZE);"
                              "set<<<(n + 63) / 64, 64>>>(x, n); set<<<n, 1>>>(out, n); }";
  const std::string kernel =
      "__global__ void set(int *x, int n) {"
      "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 1; }\n";
  EXPECT_THAT(findingsOf(kernel + "#define SIZE n\n" + routine), HasSubstr("out-of-bounds"));
  EXPECT_EQ(findingsOf(kernel + "#define SIZE n * 4\n" + routine), "");
}

TEST(Libraries, ACallersPitchIsNotTakenToBeTooShort) {
  EXPECT_EQ(findingsOf(R"(
    __global__ void set(char *x, size_t pitch) { ((int *)(x + blockIdx.y * pitch))[blockIdx.x] = blockIdx.y; }
    void run(char *x, int w, int h, size_t pitch) { set<<<dim3(w, h), 1>>>(x, pitch); })"),
            "");
}

const std::string guarded = "__global__ void set(int *x, int n) {"
                            "int i = blockIdx.x * 64 + threadIdx.x; if (i < n) x[i] = 1; }\n";

TEST(Libraries, OneNumberMayHaveToHoldTheOthers) {
  EXPECT_EQ(findingsOf(guarded +
                       "void run(int w, int h, int size) { int *x;"
                       "cudaMalloc(&x, size * 4); set<<<(w * h + 63) / 64, 64>>>(x, w * h); }"),
            "");
}

TEST(Libraries, AnObjectComesFromItsConstructor) {
  const auto withMethod = [](const std::string &other) {
    return findingsOf(guarded +
                      "struct Grid { int n, *x; Grid(int n) : n(n) { cudaMalloc(&x, n); }"
                      "void step() { set<<<(n + 63) / 64, 64>>>(x, n); }" +
                      other + "};");
  };
  EXPECT_THAT(withMethod(""), HasSubstr("out-of-bounds"));
  EXPECT_EQ(withMethod("void grow() { cudaMalloc(&x, n * 4); }"), "");
}

TEST(Spaces, HostMemoryComesByManyRoutes) {
  EXPECT_THAT(
      inMain("auto x = std::make_unique<int[]>(8); fill<<<1, 8>>>(x.get())", "#include <memory>\n"),
      HasSubstr("which is host memory"));
  EXPECT_THAT(inMain("fill<<<1, 8>>>(table)", "__device__ int table[8];"),
              HasSubstr("the address that it has on the host"));
  EXPECT_THAT(
      inMain("int *x; cudaMalloc(&x, 32); std::fill(x, x + 8, 0)", "#include <algorithm>\n"),
      HasSubstr("which is device memory"));
}

TEST(Spaces, AStaticLocalIsSetWhenItIsFirstPassed) {
  const std::string cursor = "int *arena; int *next() { static int *at = arena; return at += 4; }";
  EXPECT_EQ(inMain("cudaMalloc(&arena, 48); next(); fill<<<1, 4>>>(next())", cursor), "");
  EXPECT_THAT(inMain("cudaMalloc(&arena, 44); next(); fill<<<1, 4>>>(next())", cursor),
              HasSubstr("only 11 elements"));
}

TEST(Spaces, AKernelThatIsNotFollowedMayReplaceAPointer) {
  EXPECT_EQ(inMain("int **t, *x; cudaMallocManaged(&t, 8); cudaMalloc(&x, 4); *t = new int;"
                   "set<<<clock() % 2 + 1, 1>>>(t, x); fill<<<1, 1>>>(*t)",
                   "#include <ctime>\n__global__ void set(int **t, int *x) { *t = x; }"),
            "");
}

TEST(Spaces, ALoopFreesAllRows) {
  EXPECT_THAT(inMain("int *rows[99]; for (auto &row : rows) cudaMalloc(&row, 32);"
                     "for (auto &row : rows) cudaFree(row); fill<<<1, 8>>>(rows[5])"),
              HasSubstr("use-after-free"));
}

TEST(Spaces, EachSideKeepsToItsOwn) {
  EXPECT_THAT(inMain("int x[8]; fill<<<1, 8>>>(x)"), HasSubstr("writes 'x', which is host memory"));
  EXPECT_THAT(inMain("int *x; cudaMalloc(&x, 8); return x[1]"),
              HasSubstr("host code reads 'x', which is device memory"));
  EXPECT_THAT(
      inMain("int h[2], *x; cudaMalloc(&x, 8); cudaMemcpy(h, x, 8, cudaMemcpyHostToDevice)"),
      HasSubstr("cudaMemcpy writes 'h' as device memory"));
  EXPECT_THAT(inMain("int *x; fill<<<1, 8>>>(x)"), HasSubstr("pointer that was never set"));
}

TEST(Spaces, HostMemoryMayBeShared) {
  EXPECT_EQ(inMain("int *x = new int[8]; cudaHostRegister(x, 32, 0); fill<<<1, 8>>>(x)"), "");
  EXPECT_EQ(inMain("Cell *c = new Cell; fill<<<1, 1>>>(&c->x)",
                   "struct Cell { int x; void *operator new(size_t n) {"
                   "void *p; cudaMallocManaged(&p, n); return p; } };"),
            "");
}

const std::string owner = R"(#include <vector>
  struct Owner { int *x; Owner() { cudaMalloc(&x, 32); } ~Owner() { cudaFree(x); } };
  int *of(const Owner &owner) { return owner.x; }
  int *ofCopy(Owner owner) { return owner.x; }
  Owner make() { Owner made; return made; })";

TEST(Spaces, DestructorsFree) {
  for (const char *code :
       {"int *x = of(Owner())", "int *x; { Owner o; x = o.x; }", "Owner o; int *x = ofCopy(o)",
        "auto *o = new Owner; int *x = o->x; delete o"})
    EXPECT_THAT(inMain(code + std::string("; fill<<<1, 8>>>(x)"), owner),
                HasSubstr("use-after-free"));
  EXPECT_EQ(inMain("Owner o = make(); fill<<<1, 8>>>(o.x); fill<<<1, 8>>>(of(Owner()))", owner),
            "");
}

TEST(Races, AReadNeedsABarrierAfterAWrite) {
  EXPECT_THAT(inKernel("s[t] = a[t]; b[t] = s[255 - t]"), HasSubstr("no barrier lies between"));
  EXPECT_THAT(inKernel("s[t] = a[t]; __syncwarp(); b[t] = s[255 - t]"), HasSubstr("race"));
  EXPECT_EQ(inKernel("s[t] = a[t]; __syncthreads(); b[t] = s[255 - t]"), "");
  EXPECT_THAT(inKernel("int i = blockIdx.x * 256 + t; a[i] = a[i + 256] * 2", "2, 256"),
              HasSubstr("nothing orders two blocks"));
}

TEST(Races, TheEndOfAnIterationMeetsTheStartOfTheNext) {
  const std::string start = "int sum = 0; for (int k = 0; k < 1024; k += 256) {"
                            "s[t] = a[k + t]; __syncthreads(); sum += s[255 - t];";
  EXPECT_THAT(inKernel(start + "} b[t] = sum"), HasSubstr("race"));
  EXPECT_EQ(inKernel(start + "__syncthreads(); } b[t] = sum"), "");
}

TEST(Races, TheLastIterationMeetsWhatFollows) {
  const std::string loop = "for (int k = 0; k < 99; k++) { __syncthreads(); s[t] = a[k]; }";
  EXPECT_THAT(inKernel(loop + "b[t] = s[255 - t]"), HasSubstr("race"));
  EXPECT_EQ(inKernel(loop + "__syncthreads(); b[t] = s[255 - t]"), "");
}

TEST(Races, AFenceExcusesOnlyWhatFollowsIt) {
  EXPECT_THAT(inKernel("s[t] = a[t]; b[t] = s[255 - t]; __threadfence()"), HasSubstr("race"));
  EXPECT_EQ(
      inKernel(
          "s[t] = a[t]; __threadfence(); while (atomicAdd(a + 999, 0) < 256); b[t] = s[255 - t]"),
      "");
}

TEST(Races, ASearchMaySteerByWhatItUpdates) {
  EXPECT_EQ(inMain("int *p; cudaMallocManaged(&p, 400);"
                   "for (int i = 0; i < 100; i++) p[i] = i ? i - 1 : 0; jump<<<1, 100>>>(p)",
                   "__global__ void jump(int *p) { p[threadIdx.x] = p[p[threadIdx.x]]; }"),
            "");
}

TEST(Races, SomeAreMeant) {
  EXPECT_EQ(
      inKernel("struct Body { int x, v; } *all = (Body *)a, first = all[0]; all[t].v = first.x"),
      "");
  EXPECT_EQ(inKernel("a[t] = min(a[t], a[0] + b[t])"), "");
  EXPECT_EQ(inKernel("s[t] = a[t]; b[t] = s[t / 32 * 32]"), "");
  EXPECT_EQ(inKernel("s[0] = a[0]; if (t > 0) b[t] = s[0]"), "");
  EXPECT_EQ(inKernel("if (b[t] > *a) atomicMax(a, b[t])"), "");
  EXPECT_EQ(inKernel("if (!a[0]) b[t] = 1; if (t == 200) a[0] = 1"), "");
}

TEST(Kernels, DrawingANumberUpdatesTheState) {
  const auto draw = [](const std::string &type, const std::string &shape) {
    return inMain("State *s; cudaMalloc(&s, sizeof *s); draw<<<" + shape + ">>>(s)",
                  "#include <curand_kernel.h>\nusing State = " + type +
                      "; __global__ void draw(State *s) { curand(s); }");
  };
  EXPECT_THAT(draw("curandState", "1, 2"), HasSubstr("both update"));
  EXPECT_EQ(draw("curandStateMtgp32", "1, 256"), "");
  EXPECT_THAT(draw("curandStateMtgp32", "2, 256"), HasSubstr("both update"));
}

TEST(Kernels, MemcpyAndMemsetCount) {
  EXPECT_THAT(inKernel("memcpy(b + 4 * t, a, 20)"), HasSubstr("bytes 4080 to 4099 of 'b'"));
  EXPECT_EQ(inKernel("memset(b + 4 * t, 0, 16)"), "");
}

TEST(Data, ThreadsRunOneByOneOnWhatIsKnown) {
  const auto scatter = [](const std::string &index) {
    return inMain("int *to, *x; cudaMallocManaged(&to, 400); cudaMalloc(&x, 400);"
                  "for (int i = 0, k = 0; i < 100; i++, k = (k + 37) % 100) to[i] = " +
                      index + "; run<<<1, 100>>>(to, x)",
                  "__global__ void run(int *to, int *x) { x[to[threadIdx.x]] = threadIdx.x; }");
  };
  EXPECT_EQ(scatter("k"), "");
  EXPECT_THAT(scatter("k + 1"), HasSubstr("thread 27 writes x[100]"));
  EXPECT_THAT(scatter("k / 2"), HasSubstr("write-collision"));
}

TEST(Data, PassesThroughBarriersAndShuffles) {
  const auto gather = [](const std::string &size) {
    return inMain("int *to, *x; cudaMallocManaged(&to, 256); cudaMalloc(&x, 4 * " + size +
                      ");"
                      "for (int i = 0; i < 64; i++) to[i] = i; run<<<1, 64>>>(to, x)",
                  R"(__global__ void run(int *to, int *x) {
                       __shared__ int s[64];
                       s[threadIdx.x] = to[threadIdx.x];
                       __syncthreads();
                       x[__shfl_xor_sync(~0, s[63 - threadIdx.x], 1)] = 1; })");
  };
  EXPECT_EQ(gather("64"), "");
  EXPECT_THAT(gather("63"), HasSubstr("thread 1 writes x[63]"));
}

TEST(Data, RandIsTheLibrarys) { EXPECT_THAT(inMain("srand(1); show(rand() % 1000)"), shows(383)); }

TEST(Units, ACopyThatFillsItsArrayCountsBytes) {
  const auto download = [](const std::string &length) {
    return inMain("int *x, h[" + length + "]; cudaMalloc(&x, 8 * sizeof(int)); fill<<<1, 8>>>(x);" +
                  "cudaMemcpy(h, x, 8, cudaMemcpyDeviceToHost)");
  };
  EXPECT_EQ(download("2"), "");
  EXPECT_THAT(download("8"), HasSubstr("size-in-elements"));
}

TEST(Pitch, AFlatCopyGetsAFix) {
  EXPECT_THAT(inMain(R"(char h[600], *x; size_t pitch; cudaMallocPitch(&x, &pitch, 100, 6);
    cudaMemset2D(x, pitch, 0, 100, 6);
    cudaMemcpy(x, h, 600, cudaMemcpyHostToDevice))"),
              HasSubstr("cudaMemcpy2D(x, pitch, h, 100, 100, 6, cudaMemcpyHostToDevice)"));
}

TEST(Pitch, ACudaArrayHasExtents) {
  const auto upload = [](const std::string &rows) {
    return inMain("float h[9][8]; cudaArray_t a; auto format = cudaCreateChannelDesc<float>();"
                  "cudaMallocArray(&a, &format, 8, 8);"
                  "cudaMemcpy2DToArray(a, 0, 0, h, 32, 32, " +
                  rows + ", cudaMemcpyHostToDevice)");
  };
  EXPECT_EQ(upload("8"), "");
  EXPECT_THAT(upload("9"), HasSubstr("which has 256 bytes"));
}

std::string withViews(const std::string &kernel, const std::string &host) {
  return inMain("View a, b; flatten_rt::device_alloc(&a, 4, 8);"
                "flatten_rt::device_alloc(&b, 4, flatten_rt::bytes(32));\n" +
                    host,
                "#include <flatten/flatten.h>\nusing View = flatten_rt::Pitched<int, 2>;"
                "__global__ void run(View a, View b) { int i = blockIdx.x, j = threadIdx.x;\n" +
                    kernel + "; }");
}

TEST(Runtime, ViewsHaveBounds) {
  EXPECT_EQ(withViews("a[i][j] = b.data[i * b.pitch + j]", "run<<<4, 8>>>(a, b)"), "");
  EXPECT_THAT(withViews("a[i][j] = 0", "run<<<5, 8>>>(a, b)"), HasSubstr("only 32 elements"));
  EXPECT_THAT(withViews("a[i][0] = b.data[i * b.pitch + j]", "run<<<2, 9>>>(a, b)"),
              HasSubstr("index 8 of a row of 'b'"));
  EXPECT_THAT(withViews("", "flatten_rt::copy(a, b, 5, 32, cudaMemcpyDeviceToDevice)"),
              HasSubstr("which has 128 bytes"));
}

TEST(Runtime, RowsMayBeAligned) {
  EXPECT_EQ(
      withViews("*(long *)a[i] = 0",
                "flatten_rt::device_alloc<flatten_rt::aligned>(&a, 4, 3); run<<<4, 1>>>(a, b)"),
      "");
}

TEST(Runtime, ALaunchMayBreakAPromise) {
  const std::string kernel = "FLATTEN_RESTRICT(a, const b); a[i][j] = b[i][j]";
  EXPECT_EQ(withViews(kernel, "run<<<4, 8>>>(a, b)"), "");
  EXPECT_THAT(withViews(kernel, "run<<<4, 8>>>(a, a)"), HasSubstr("restrict: "));
}

} // namespace
} // namespace flatten

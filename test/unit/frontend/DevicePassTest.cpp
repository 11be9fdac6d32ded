#include "Facts.h"

#include "frontend/Frontend.h"

namespace flatten {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The statements of a function as they are written, with each fork as `<device|host>`.
std::string outline(const Node *node) {
  if (node->is(Kind::If) && node->isImplicit)
    return "<" + outline(node->thenBranch()) + "|" + outline(node->elseBranch()) + ">";
  if (isLoop(node))
    return "loop " + outline(loopBody(node));
  if (node->isAny(Kind::Switch, Kind::Case, Kind::Label))
    return "at " + outline(node->children.back());
  if (!node->is(Kind::Block))
    return textOf(node->location) + ";";
  std::string text;
  for (const Node *statement : node->children)
    text += outline(statement);
  return node->isImplicit || !node->parent ? text : "{" + text + "}";
}

std::string outlineOf(const Program &program) { return outline(named(program, "f").body); }

std::vector<std::string> inactiveIn(const Program &program) {
  std::vector<std::string> texts;
  for (const auto &file : program.files)
    for (const Range text : file->inactive)
      texts.push_back(textOf(text));
  return texts;
}

/// Also checks that the nodes are linked and numbered like any others.
Program parse(const std::map<std::string, std::string> &files,
              const std::vector<std::string> &flags = {}) {
  Program program = parseSnippets(files, flags);
  std::map<const Decl *, std::size_t> uses;
  std::map<const Decl *, const Node *> declarations;
  walk(program, [&](const Node *node) {
    unsigned next = node->order + 1;
    for (const Node *child : node->children) {
      EXPECT_EQ(child->parent, node);
      EXPECT_EQ(child->order, std::exchange(next, child->lastOrder + 1));
    }
    EXPECT_TRUE(node->location);
    if (node->is(Kind::Declare)) {
      EXPECT_TRUE(declarations.emplace(node->decl, node).second) << node->decl->name;
    } else if (!node->is(Kind::Lambda)) {
      ++uses[node->decl];
    }
  });
  for (const Decl *variable : program.variables) {
    EXPECT_EQ(variable->uses.size(), uses[variable]) << variable->name;
    EXPECT_TRUE(variable->kind != Decl::Kind::Local || declarations.contains(variable))
        << variable->name;
  }
  return program;
}

Program parse(const std::string &code) { return parse({{"a.cu", code}}, {}); }

TEST(DevicePass, ForksOnlyWhatDiffers) {
  const Program program = parse(R"(
    static __host__ __device__ void f(int *p) {
      int i = 1;
    #ifdef __CUDA_ARCH__
      p[i] = 2; p[i] = 3;
    #else
      p[i] = 4;
    #endif
      while (i--) {
    #if __CUDA_ARCH__ >= 600
        p[i] = 5;
    #endif
        ++p;
      }
    })");
  EXPECT_EQ(outlineOf(program), "int i = 1;<p[i] = 2;p[i] = 3;|p[i] = 4;>loop {<p[i] = 5;|>++p;}");
  EXPECT_EQ(named(program, "i").uses.size(), 5U);
  EXPECT_EQ(named(program, "p").uses.size(), 5U);
  EXPECT_THAT(inactiveIn(program), IsEmpty());

  const Node *fork = named(program, "f").body->children[1];
  EXPECT_TRUE(fork->condition()->is(Kind::Builtin, "__CUDA_ARCH__"));
  EXPECT_FALSE(fork->range || fork->thenBranch()->range || fork->elseBranch()->range);
}

TEST(DevicePass, AddsNoBlockWhereThereAreNoBraces) {
  const Program program = parse(R"(
    __device__ void f(int *p) {
      for (;;)
    #ifdef __CUDA_ARCH__
    #define N 1
        *p = 1;
    #else
    #define N 2
        *p = 2;
    #endif
      for (;;)
        *p = N;
    })");
  EXPECT_EQ(outlineOf(program), "<loop *p = 1;|loop *p = 2;>loop <*p = N;|*p = N;>");
  EXPECT_THAT(inactiveIn(program), IsEmpty());
  EXPECT_TRUE(loopBody(lastStatement(program))->thenBranch()->is(Kind::Assign));
}

TEST(DevicePass, TakesTheNewestArchitectureAndLeavesTheOthersInactive) {
  const std::map<std::string, std::string> files{{"a.cu", R"(
    __global__ void f(int *p) {
    #if __CUDA_ARCH__ >= 900
      *p = 90;
    #elif __CUDA_ARCH__ >= 700
      *p = 70;
    #endif
    })"}};
  const Program byDefault = parse(files);
  EXPECT_EQ(outlineOf(byDefault), "<*p = 70;|>");
  EXPECT_THAT(inactiveIn(byDefault),
              ElementsAre(AllOf(HasSubstr("= 90"), Not(HasSubstr("p = 70")))));
  const Program forBoth = parse(files, {"-arch=sm_90", "-gencode", "arch=compute_80,code=sm_80"});
  EXPECT_EQ(outlineOf(forBoth), "<*p = 90;|>");
  EXPECT_THAT(inactiveIn(forBoth), ElementsAre(AllOf(HasSubstr("= 70"), Not(HasSubstr("p = 90")))));
}

TEST(DevicePass, AddsFunctionsAndHeadersOfItsOwn) {
  const Program program =
      parse({{"b.h", "template <class T> __device__ T h(T x) { return x; }"}, {"a.cu", R"(
    #define DEVICE __device__
    static __device__ int g(int **a);
    #ifdef __CUDA_ARCH__
    #include "b.h"
    static DEVICE int g(int **a) { return h(a[0][0]); }
    #endif
    __global__ void f(int **t) { g(t); })"}});
  EXPECT_EQ(outlineOf(program), "g(t);");
  EXPECT_EQ(lastStatement(program)->decl, &named(program, "g"));
  EXPECT_TRUE(named(program, "g").body && named(program, "h").body);
  EXPECT_EQ(named(program, "a").declarators.size(), 2U);
  EXPECT_THAT(program.prototypes, IsEmpty());
  EXPECT_THAT(inactiveIn(program), IsEmpty());
}

TEST(DevicePass, SharesAllThatHasNoLinkage) {
  const Program program = parse(R"(
    #ifdef __CUDA_ARCH__
    #endif
    #define TWICE(x) { int twin = x; } { int twin = x; }
    namespace { struct Cell { int v; }; __device__ Cell cell; }
    template <int N> static __device__ int g() { return N; }
    __global__ void f() {
      struct Local { int w; } local{};
      typedef Local Alias;
      auto add = [&](Alias more) { cell.v += local.w + more.w; };
      TWICE(g<1>() + g<2>())
      add(local);
    })");
  EXPECT_FALSE(findIn(program, [](const Node *node) { return node->is(Kind::Builtin); }));
  for (const char *name : {"cell", "v", "w", "local", "Alias", "more"})
    EXPECT_EQ(allNamed(program, name).size(), 1U) << name;
  EXPECT_EQ(allNamed(program, "twin").size(), 2U);
  EXPECT_EQ(allNamed(program, "g").size(), 2U);
}

TEST(DevicePass, GivesBothMeaningsOfAMacroAndTheirVariables) {
  const Program program = parse(R"(
    #ifdef __CUDA_ARCH__
    #define STEP 32
    #else
    #define STEP 1
    #endif
    __host__ __device__ int f(int *p) {
      ++p;
      int step = STEP;
      return p[step];
    })");
  EXPECT_EQ(outlineOf(program),
            "++p;<int step = STEP;return p[step];|int step = STEP;return p[step];>");
  std::vector<std::int64_t> steps;
  for (const Decl *step : allNamed(program, "step")) {
    ASSERT_EQ(step->uses.size(), 1U);
    const Node *side = step->uses.front()->parent->parent->parent;
    steps.push_back(findIn(side, [](const Node *node) {
                      return node->constant.has_value();
                    })->constant.value_or(0));
  }
  EXPECT_THAT(steps, ElementsAre(1, 32));
}

TEST(DevicePass, GivesBothMeaningsOfATypedef) {
  const Program program = parse(R"(
    #ifdef __CUDA_ARCH__
    typedef float4 Chunk;
    #else
    typedef float Chunk;
    #endif
    __host__ __device__ void f(float *p) { *(Chunk *)p = Chunk(); p[9] = 1; })");
  EXPECT_EQ(outlineOf(program), "<*(Chunk *)p = Chunk();|*(Chunk *)p = Chunk();>p[9] = 1;");
}

TEST(DevicePass, KeepsInactiveABranchThatIsPartOfAStatement) {
  const Program program = parse(R"(
    __device__ int f(int *p, int lane) {
      return p[0]
    #ifdef __CUDA_ARCH__
        + p[lane]
    #endif
        ;
    })");
  EXPECT_EQ(named(program, "lane").uses.size(), 1U);
  EXPECT_THAT(inactiveIn(program), ElementsAre(HasSubstr("p[lane]")));
}

TEST(DevicePass, ForksAroundTheTargetsOfJumps) {
  const Program program = parse(R"(
    __device__ void f(int n) {
      ++n;
      switch (n) {
    #ifdef __CUDA_ARCH__
      case 1: break;
    #endif
      default: --n;
      }
    }
    __device__ void g(int n) {
      goto end;
    #ifdef __CUDA_ARCH__
      end: ++n;
    #else
      end: --n;
    #endif
    })");
  EXPECT_EQ(outlineOf(program), "++n;<at {at break;at --n;}|at {at --n;}>");
  const Node *fork = named(program, "g").body->children.front();
  for (const Node *side : {fork->thenBranch(), fork->elseBranch()})
    EXPECT_EQ(side->children.front()->op, side->children.back()->op);
  EXPECT_NE(fork->thenBranch()->children.back()->op, fork->elseBranch()->children.back()->op);
}

TEST(DevicePass, LeavesHostFunctionsAloneButNotTheirDeviceLambdas) {
  const Program program = parse(R"(
    void f(int *p) {
    #ifdef __CUDA_ARCH__
      int never = 0;
    #endif
      [=] __device__ {
    #ifdef __CUDA_ARCH__
        *p = 1;
    #endif
      };
    })");
  EXPECT_EQ(named(program, "f").body->children.size(), 1U);
  EXPECT_EQ(outline(lastStatement(program)->decl->body), "<*p = 1;|>");
  EXPECT_THAT(inactiveIn(program), ElementsAre(HasSubstr("never")));
}

TEST(DevicePass, ListsAsInactiveWhatNoForkCanSay) {
  const Program program = parse(R"(
    #ifdef __CUDA_ARCH__
    #define LANES 32
    __global__ void k(int *p) { *p = 1; }
    #else
    #define LANES 1
    __global__ void k(int *p) { *p = 2; }
    #endif
    __device__ int lanes = LANES;
    struct Warp { int slots[LANES]; };
    __device__ void f() { int n = LANES; [&] { ++n; }(); })");
  EXPECT_THAT(inactiveIn(program),
              testing::UnorderedElementsAre("lanes", "slots", "{ *p = 2; }", HasSubstr("*p = 1"),
                                            HasSubstr("++n")));
}

TEST(DevicePass, DoubtsAllDeviceCodeIfItDoesNotCompile) {
  const Program program = parse(R"(
    #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
    #error
    #endif
    __global__ void f(int *p) { *p = 1; }
    void g(int *p) { *p = 2; })");
  EXPECT_THAT(inactiveIn(program), ElementsAre(HasSubstr("#error"), "{ *p = 1; }"));
}

TEST(DevicePass, ServesAHeaderThatAHostUnitReadsToo) {
  const Program program = parse({{"f.h", R"(
    #ifdef __CUDACC__
    __host__ __device__
    #endif
    inline void f(int *p) {
    #ifdef __CUDA_ARCH__
      *p = 1;
    #endif
      ++p;
    })"},
                                 {"a.cpp", "#include \"f.h\""},
                                 {"b.cu", "#include \"f.h\""},
                                 {"c.cu", "#include \"f.h\""}});
  EXPECT_EQ(outlineOf(program), "<*p = 1;|>++p;");
  EXPECT_THAT(inactiveIn(program), ElementsAre(HasSubstr("__host__")));
}

TEST(DevicePass, SeesThroughTheToolkitsTargetMacros) {
  const Program program = parse(R"(
    #include <nv/target>
    __host__ __device__ void f(int *p) { NV_IF_TARGET(NV_IS_DEVICE, (*p = 1;)) })");
  EXPECT_EQ(named(program, "p").uses.size(), 1U);
}

TEST(DevicePass, IsVerifiedToo) {
  const std::string text = "__device__ void f(int *p) {\n#ifdef __CUDA_ARCH__\n*p = 1;\n#endif\n}";
  Frontend frontend = snippetFrontend({{"a.cu", text}});
  const Program program = llvm::cantFail(frontend.parse());
  const auto verifyWith = [&](const std::string &statement) {
    std::string changed = text;
    changed.replace(text.find("*p = 1"), statement.size(), statement);
    return frontend.verify({{program.files.front().get(), changed}}).value_or("");
  };
  EXPECT_EQ(verifyWith("*p = 2"), "");
  EXPECT_THAT(verifyWith("*q = 1"), HasSubstr("'q'"));
}

} // namespace
} // namespace flatten

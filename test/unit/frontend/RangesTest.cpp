#include "Facts.h"

namespace flatten {
namespace {

/// The range of the last statement, or of the descendant that the path leads to.
std::string rangeOf(const std::string &macros, const std::string &statements,
                    std::initializer_list<std::size_t> path = {}) {
  const Program program =
      parseSnippet(macros + "\nvoid g(int); void f(int **a, int n) {" + statements + "}");
  const Node *node = lastStatement(program);
  for (const std::size_t index : path)
    node = node->children.at(index);
  EXPECT_TRUE(node->location);
  return textOf(node->range);
}

/// "whole|baseType|declarator|name" of the first place where x is declared.
std::string spellingOfX(const std::string &code, std::size_t index = 0) {
  const Program program = parseSnippet(code);
  const Declarator &text = named(program, "x").declarators.at(index);
  return textOf(text.whole) + "|" + textOf(text.baseType) + "|" + textOf(text.declarator) + "|" +
         textOf(text.name);
}

TEST(Ranges, LeaveOutTheSemicolon) {
  EXPECT_EQ(rangeOf("", "int i = 0, j ;"), "int i = 0, j");
  EXPECT_EQ(rangeOf("", "if (n) g(1); else while (n) int i;"), "if (n) g(1); else while (n) int i");
  EXPECT_EQ(rangeOf("", "while (n);"), "while (n)");
}

TEST(Ranges, LoopWhoseHeadIsAMacro) {
  const std::string loop = "#define FOR(i, n) for (int i = 0; i < n; i++)";
  EXPECT_EQ(rangeOf(loop, "FOR(i, n) g(i);"), "FOR(i, n) g(i)");
  EXPECT_EQ(rangeOf(loop, "FOR(i, n) g(i);", {1}), "(none)");
}

TEST(Ranges, StatementThatIsAWholeMacroCall) {
  for (const std::string body : {"g(x)", "(g(x))", "{ g(x); }", "do { g(x); } while (0)", "g(x);",
                                 "if (x) g(0);", "do { g(x); } while (0);", "INNER(x);"})
    EXPECT_EQ(rangeOf("#define INNER(x) g(x)\n#define CHECK(x) " + body,
                      body.ends_with(";") || body.ends_with("}") ? "CHECK(n)" : "CHECK(n);"),
              "CHECK(n)")
        << body;
}

TEST(Ranges, MacroArgumentHasOneAndItsBodyHasNone) {
  const std::string access = "#define AT(i) (a[0][i])";
  EXPECT_EQ(rangeOf(access, "AT(n + 1);", {1}), "n + 1");
  EXPECT_EQ(rangeOf(access, "AT(n + 1);", {0}), "(none)");
}

TEST(Ranges, NewInAnInstantiationReachesItsBracket) {
  const Program program =
      parseSnippet("template <class T> void f(T *a) { a = new T[2]; } void g(int *a) { f(a); }");
  EXPECT_EQ(textOf(lastStatement(program)->range), "a = new T[2]");
  EXPECT_EQ(textOf((*lastStatement(program))[1]->range), "new T[2]");
}

TEST(Ranges, CountTheBytesOnDisk) {
  const std::string text =
      "\xEF\xBB\xBF__global__ void k();\r\nvoid f() { k << <1, 1 >> >(); }\r\n";
  const Program program = parseSnippet(text);
  EXPECT_EQ(program.files.front()->text, text);
  EXPECT_EQ(textOf(lastStatement(program)->range), "k << <1, 1 >> >()");
  EXPECT_EQ(lastStatement(program)->range.line(), 2U);
}

TEST(Declarators, Variables) {
  EXPECT_EQ(spellingOfX("static const float **a = 0, *x[3];"),
            "static const float **a = 0, *x[3]|float|*x[3]|x");
  EXPECT_EQ(spellingOfX("__device__ unsigned long (*x)[4] = 0;"),
            "__device__ unsigned long (*x)[4]|unsigned long|(*x)[4]|x");
  EXPECT_EQ(spellingOfX("struct S { float *a, **x; };"), "float *a, **x|float|**x|x");
}

TEST(Declarators, Parameters) {
  EXPECT_EQ(spellingOfX("void f(float **&x);"), "float **&x|float|**&x|x");
  EXPECT_EQ(spellingOfX("void f(float *x[]);"), "float *x[]|float|*x[]|x");
  EXPECT_EQ(spellingOfX("void f(float *const * , int); void f(float *const *x, int) {}", 1),
            "float *const *|float|*const *|");
}

TEST(Declarators, FunctionsEndWithTheirName) {
  EXPECT_EQ(spellingOfX("struct G { float **x(int); }; float **G::x(int) { return 0; }"),
            "float **G::x|float|**G::x|G::x");
}

TEST(Declarators, Aliases) {
  EXPECT_EQ(spellingOfX("typedef float **x;"), "typedef float **x|float|**x|x");
  EXPECT_EQ(spellingOfX("using x = float **;"), "using x = float **|float|**|x");

  const Program program = parseSnippet("typedef float *Row; const Row *rows;");
  const Declarator &text = named(program, "rows").declarators.front();
  EXPECT_EQ(text.alias, &named(program, "Row"));
  EXPECT_TRUE(text.base->isConst);
}

TEST(Declarators, MacroBodySpellsNone) {
  EXPECT_EQ(spellingOfX("#define MATRIX float **\nMATRIX x;"), "MATRIX x|(none)|(none)|x");
}

TEST(Declarators, InstantiationPointsAtEachPrototypeOfItsTemplate) {
  const Program program = parseSnippet(R"(
    template <class T> void g(T **);
    template <class U> void g(U **x) {}
    void f(short **a) { g(a); })");
  const std::vector<Declarator> &texts = named(program, "x").declarators;
  ASSERT_EQ(texts.size(), 2U);
  for (const Declarator &text : texts) {
    EXPECT_EQ(text.baseKind, Declarator::Base::TemplateParameter);
    EXPECT_EQ(text.base->name, "short");
  }
}

TEST(UnseenCode, InactiveBranchesLeaveOutGuardsAndIfZero) {
  const Program program =
      parseSnippets({{"a.h", "#ifndef A_H\n#define A_H\n#endif\nint g();\n"}, {"a.cu", R"(
    #include "a.h"
    #include "a.h"
    #if 0
    never
    #endif
    #ifdef DEBUG
    debugging
    #endif
    #if 0
    #elif X
    perhaps
    #endif)"}});
  std::vector<std::string> branches;
  for (const auto &file : program.files)
    for (const Range branch : file->inactive)
      branches.push_back(textOf(branch));
  EXPECT_THAT(branches,
              testing::ElementsAre(testing::HasSubstr("debugging"), testing::HasSubstr("perhaps")));
}

TEST(UnseenCode, TemplatesThatNoUnitInstantiates) {
  const Program program = parseSnippets(
      {{"a.h", "template <class T> void used(T) {}\ntemplate <class T> void unused(T) {}"},
       {"a.cu", "#include \"a.h\""},
       {"b.cu", "#include \"a.h\"\nvoid f() { used(1); }"}});
  ASSERT_EQ(program.uninstantiated.size(), 1U);
  EXPECT_EQ(textOf(program.uninstantiated[0]), "void unused(T) {}");
}

TEST(UnseenCode, ExplicitInstantiations) {
  const Program program =
      parseSnippet("template <class T> void g(T **) {} template void g<int>(int **);");
  ASSERT_EQ(program.uninstantiated.size(), 1U);
  EXPECT_EQ(textOf(program.uninstantiated[0]), "template void g<int>(int **)");
}

TEST(UnseenCode, MentionsInTypes) {
  const Program program = parseSnippet("void f(float **a) { decltype(a) b; char c[sizeof a]; }");
  EXPECT_THAT(program.mentionsInTypes, testing::SizeIs(2));
  EXPECT_THAT(program.mentionsInTypes, testing::Each(testing::Key(&named(program, "a"))));
}

TEST(UnseenCode, MacrosListTheWordsOfEveryDefinition) {
  const Program program =
      parseSnippet("#if X\n#define AT(i) a[i]\n#else\n#define AT(i) b[i] /* c */\n#endif");
  EXPECT_THAT(program.macros.at("AT").words, testing::ElementsAre("a", "b"));
}

} // namespace
} // namespace flatten

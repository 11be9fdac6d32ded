#include "Subject.h"
#include "analysis/Order.h"

namespace flatten::analysis {
namespace {

const std::string steps = "int a(); int b(); int c();";

bool aDominatesB(const std::string &body) {
  const Subject code(body, steps);
  return code.context.flow.dominates(code["a()"], code["b()"]);
}

bool aMayRepeat(const std::string &body) {
  const Subject code(body, steps);
  return code.context.flow.mayRepeat(code["a()"]);
}

TEST(ControlFlow, WhatIsSkippedDominatesNothing) {
  EXPECT_TRUE(aDominatesB("{ a(); } if (argc) b();"));
  EXPECT_TRUE(aDominatesB("do { a(); } while (argc--); b();"));
  EXPECT_TRUE(aDominatesB("if (argc) a(); else exit(1); b();"));
  EXPECT_FALSE(aDominatesB("argc && a(); b();"));
  EXPECT_FALSE(aDominatesB("for (int i = 0; i < argc; i++) a(); b();"));
  EXPECT_FALSE(aDominatesB("if (argc) goto on; a(); on: b();"));
  EXPECT_FALSE(aDominatesB("switch (argc) { case 1: a(); case 2: b(); }"));
  EXPECT_FALSE(aDominatesB("try { c(); a(); } catch (...) {} b();"));
}

TEST(ControlFlow, NoSettingOfTheBuildIsAssumed) {
  EXPECT_FALSE(aDominatesB("const bool always = true; if (always) a(); b();"));
}

TEST(ControlFlow, JumpsMakeLoops) {
  EXPECT_TRUE(aMayRepeat("again: a(); if (argc--) goto again;"));
  EXPECT_FALSE(aMayRepeat("do { a(); } while (0);"));
  EXPECT_FALSE(aMayRepeat("while (argc) { a(); break; }"));
}

TEST(ControlFlow, BetweenHoldsTheWayBack) {
  const Subject code("a(); while (argc--) { b(); c(); }", steps);
  const ControlFlow &flow = code.context.flow;
  EXPECT_THAT(flow.between(code["a()"], code["b()"]), testing::Contains(code["c()"]));
  EXPECT_FALSE(flow.runsOnceAfter(code["a()"], code["b()"]));
  EXPECT_TRUE(flow.runsOnceAfter(code["b()"], code["c()"]));
}

bool isLiveAfterLoop(const std::string &body, const std::string &declarations = "") {
  const Subject code(body, declarations);
  return isLiveAfter(code["i++"]->operand()->decl, code.loop(), code.context);
}

TEST(Liveness, FollowsJumpsAndCalls) {
  const std::string loop = "for (i = 0; i < argc; i++) {}";
  EXPECT_FALSE(isLiveAfterLoop("int i;" + loop + "i = 2; return i;"));
  EXPECT_TRUE(isLiveAfterLoop("int i;" + loop + "if (argc) i = 2; return i;"));
  EXPECT_TRUE(isLiveAfterLoop(loop + "show();", "int i; void show() { printf(\"%d\", i); }"));
  EXPECT_FALSE(
      isLiveAfterLoop(loop + "show();", "int i; void show() { i = 1; printf(\"%d\", i); }"));
}

} // namespace
} // namespace flatten::analysis

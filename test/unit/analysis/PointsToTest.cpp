#include "Subject.h"

namespace flatten::analysis {
namespace {

/// Whether `p` and `q` may lead to the same memory at the end of the code.
bool mayAlias(const std::string &code, const std::string &declarations = "") {
  const Subject subject("int *p = (int *)malloc(8), *q = (int *)malloc(8);" + code +
                            "; return *p + *q;",
                        declarations);
  const PointsTo &pointsTo = subject.context.pointsTo;
  return pointsTo.mayOverlap(pointsTo.cellsOf(subject["*p"]), pointsTo.cellsOf(subject["*q"]));
}

const std::string pair = "struct Pair { int *first, *second; };";

TEST(PointsTo, AllocationsAreApart) {
  EXPECT_FALSE(mayAlias(""));
  EXPECT_FALSE(mayAlias("check(p); check(q)", "void check(void *any) { if (!any) exit(1); }"));
  EXPECT_FALSE(mayAlias("p = (int *)get(8); q = (int *)get(8)",
                        "void *get(int n) { void *r = malloc(n); if (!r) exit(1); return r; }"));
  EXPECT_FALSE(mayAlias("Pair both{p, q}; q = both.second", pair));
}

TEST(PointsTo, APointerArrivesByAnyRoute) {
  EXPECT_TRUE(mayAlias("int *&name = q; name = p + 1"));
  EXPECT_TRUE(mayAlias("Pair a{p, q}, b = a; q = b.first", pair));
  EXPECT_TRUE(mayAlias("Pair a{p, q}, b; memcpy(&b, &a, sizeof a); q = b.first", pair));
  EXPECT_TRUE(mayAlias("Pair a{p, q}; q = ((int **)&a)[0]", pair));
  EXPECT_TRUE(mayAlias("q = (int *)((unsigned long)p + 4)"));
  EXPECT_TRUE(mayAlias("[&] { q = p; }()"));
  EXPECT_TRUE(mayAlias("Base *any = new Keeper{}; any->keep(p); q = kept",
                       "int *kept; struct Base { virtual void keep(int *) {} };"
                       "struct Keeper : Base { void keep(int *r) override { kept = r; } };"));
  EXPECT_TRUE(mayAlias("{ Guard guard{p, &q}; }",
                       "struct Guard { int *from, **to; ~Guard() { *to = from; } };"));
  EXPECT_TRUE(mayAlias("std::vector<int *> all; all.push_back(p); q = *all.begin()",
                       "#include <vector>\n"));
  EXPECT_TRUE(
      mayAlias("std::list<int *> all; all.push_back(p); q = all.front()", "#include <list>\n"));
}

bool escapesBy(const std::string &code, const std::string &declarations = "") {
  const Subject subject("int *p = (int *)malloc(8);" + code + "; return *p;", declarations);
  return subject.context.pointsTo.hasEscaped(subject.context.pointsTo.cellsOf(subject["*p"]));
}

TEST(PointsTo, WhatIsNotInTheTableKeepsItsArguments) {
  EXPECT_FALSE(escapesBy("memset(p, 0, 8); fwrite(p, 1, 8, stdout)"));
  EXPECT_TRUE(escapesBy("setvbuf(stdout, (char *)p, _IOFBF, 8)"));
  EXPECT_TRUE(escapesBy("Pair both{p}; elsewhere(&both)", pair + "void elsewhere(Pair *);"));
}

TEST(PointsTo, AWideCastAsksForAlignment) {
  const Subject code(
      "float *p = (float *)malloc(64); float &first = *p; ((float4 *)&first)->x = 1; return *p;");
  const PointsTo &pointsTo = code.context.pointsTo;
  EXPECT_EQ(pointsTo.alignmentAskedOf(pointsTo.cellsOf(code["*p"])), 16U);
}

} // namespace
} // namespace flatten::analysis

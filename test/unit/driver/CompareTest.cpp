#include "driver/Options.h"
#include "driver/compare/Differences.h"

#include <gmock/gmock.h>

namespace flatten {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Differences ofOutputs(const std::vector<std::string> &original,
                      const std::vector<std::string> &rewritten) {
  const auto runsOf = [](const std::vector<std::string> &outputs) {
    std::vector<Observation> runs;
    runs.reserve(outputs.size());
    for (const std::string &output : outputs)
      runs.push_back({.output = output});
    return runs;
  };
  return llvm::cantFail(differencesOf(runsOf(original), runsOf(rewritten)));
}

Differences ofRuns(const Observation &original, const Observation &rewritten) {
  return llvm::cantFail(differencesOf(original, rewritten));
}

TEST(Compare, ShowsLinesThatVaryApart) {
  const Differences timing = ofOutputs({"sum 7\n3 ms\n", "sum 7\n4 ms\n"}, {"sum 7\n1 ms\n"});
  EXPECT_FALSE(timing.differs);
  EXPECT_THAT(timing.report, HasSubstr("from itself:\n     2 - 3 ms\n     2 + 1 ms\n"));

  const Differences both = ofOutputs({"sum 7\n3 ms\n", "sum 7\n4 ms\n"}, {"sum 8\n1 ms\n"});
  EXPECT_TRUE(both.differs);
  EXPECT_THAT(both.report, HasSubstr("rewritten)\n     1 - sum 7\n     1 + sum 8\n  on these"));
}

TEST(Compare, FindsADifferenceInAnyRun) {
  EXPECT_TRUE(ofOutputs({"7\n", "7\n"}, {"7\n", "8\n", "7\n"}).differs);
  EXPECT_TRUE(ofOutputs({"3 ms\n", "4 ms\n"}, {"1 ms\nerror\n"}).differs);
  EXPECT_TRUE(ofOutputs({"7\n"}, {""}).differs);
}

TEST(Compare, CountsStatusAndFiles) {
  EXPECT_THAT(ofRuns({}, {.exit = {.signal = "Aborted"}}).report,
              HasSubstr("the original exits with 0, and the rewritten program is killed: Aborted"));
  EXPECT_THAT(ofRuns({.files = {{"a", ""}}}, {}).report,
              HasSubstr("file a: DIFFERS: only the original writes it"));
  EXPECT_THAT(ofRuns({.files = {{"a", {"\0ab", 3}}}}, {.files = {{"a", {"\0ac", 3}}}}).report,
              HasSubstr("file a: DIFFERS: from byte 3"));
}

TEST(Compare, SplitsArgumentsAsAShellDoes) {
  const Options options = llvm::cantFail(parseOptions({"a.cu", "--compare", "--args=-n 'a b' $c"}));
  EXPECT_THAT(options.programArguments, testing::Optional(ElementsAre("-n", "a b", "$c")));
}

} // namespace
} // namespace flatten

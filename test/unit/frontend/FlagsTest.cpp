#include "frontend/Flags.h"

#include <gmock/gmock.h>

namespace flatten {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

ClangFlags translated(const std::string &file, std::vector<std::string> flags) {
  return llvm::cantFail(translateFlags({file, "/project", std::move(flags)}));
}

std::vector<std::string> forCxx(std::vector<std::string> flags) {
  return translated("a.cpp", std::move(flags)).flags;
}

TEST(Flags, TakeEverySpellingOfAValue) {
  EXPECT_THAT(forCxx({"-DA", "-D", "B=1", "-D=C", "--define-macro", "D", "--define-macro=E=2"}),
              ElementsAre("-DA", "-DB=1", "-DC", "-DD", "-DE=2"));
}

TEST(Flags, MakePathsAbsolute) {
  EXPECT_THAT(forCxx({"-Iinc", "-isystem=/opt/x", "-isystem", "y"}),
              ElementsAre("-I/project/inc", "-isystem/opt/x", "-isystem/project/y"));
}

TEST(Flags, SplitListsAtCommasAsNvccDoes) {
  EXPECT_THAT(forCxx({"-DA,B=2", "-DF(x,y)=x", "-DS=\"a,b\"", "-DL=1\\,2"}),
              ElementsAre("-DA", "-DB=2", "-DF(x,y)=x", "-DS=\"a,b\"", "-DL=1,2"));
  const Unit forGcc{"a.cpp", "/", {"-DL=1,2"}, /*hasCommaLists=*/false};
  EXPECT_THAT(llvm::cantFail(translateFlags(forGcc)).flags, ElementsAre("-DL=1,2"));
}

TEST(Flags, DropWhatCannotChangeTheSource) {
  EXPECT_THAT(forCxx({"-c", "a.cpp", "-o", "a.o", "-ccbin", "g++", "-lm", "-Werror", "-MD", "-MF",
                      "a.d", "-Xptxas", "-DX", "-forward-unknown-to-host-compiler"}),
              IsEmpty());
}

TEST(Flags, LookInsideThoseForTheHostCompiler) {
  EXPECT_THAT(forCxx({"-Xcompiler", "-fPIC,-DA", "-Xcompiler=-Wall -DB"}),
              ElementsAre("-DA", "-DB"));
}

TEST(Flags, DefineWhatNvccWould) {
  const auto flags = translated("a.cu", {"-gencode", "arch=compute_80,code=sm_80", "-arch=sm_90a",
                                         "--generate-code=arch=compute_80,code=[compute_80,sm_86]",
                                         "-rdc", "true", "--default-stream=per-thread"})
                         .flags;
  EXPECT_THAT(flags, Contains("-D__CUDA_ARCH_LIST__=800,900"));
  EXPECT_THAT(flags, Contains("-D__CUDACC_RDC__"));
  EXPECT_THAT(flags, Contains("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"));
}

TEST(Flags, DefineTheNewestArchitectureForTheDevice) {
  EXPECT_THAT(translated("a.cu", {}).deviceMacros, ElementsAre("-D__CUDA_ARCH__=750"));
  EXPECT_THAT(
      translated("a.cu", {"-arch=sm_90a", "-gencode", "arch=compute_80,code=sm_80"}).deviceMacros,
      ElementsAre("-D__CUDA_ARCH__=900", "-D__CUDA_ARCH_FAMILY_SPECIFIC__=900",
                  "-D__CUDA_ARCH_SPECIFIC__=900", "-D__CUDA_ARCH_FEAT_SM90_ALL"));
}

TEST(Flags, GiveEachLanguageItsOwnStandard) {
  EXPECT_THAT(translated("a.c", {"-std=c11", "--std", "c++20"}).flags, ElementsAre("-std=c11"));
  EXPECT_THAT(forCxx({"-std=c11", "--std", "c++20"}), ElementsAre("-std=c++20"));
}

TEST(Flags, OverrideTheExtension) {
  EXPECT_EQ(translated("a.cpp", {"-x", "cu"}).language, Language::Cuda);
  EXPECT_EQ(translated("a.c", {}).language, Language::C);
  EXPECT_EQ(translated("a.cuh", {}).language, Language::Cuda);
}

TEST(Flags, NameWhatIsWrong) {
  const auto problem = [](std::vector<std::string> flags) {
    return llvm::toString(translateFlags({"a.cu", "/", std::move(flags)}).takeError());
  };
  EXPECT_EQ(problem({"-I"}), "the flag '-I' needs a value");
  EXPECT_THAT(problem({"--options-file", "absent.rsp"}), testing::HasSubstr("'absent.rsp'"));
}

} // namespace
} // namespace flatten

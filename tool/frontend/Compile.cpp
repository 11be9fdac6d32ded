#include "frontend/Compile.h"

#include "frontend/Invocation.h"
#include "frontend/Lexing.h"
#include "frontend/Prelude.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTWriter.h>

namespace flatten {
namespace {

class PreprocessorWatcher : public clang::PPCallbacks {
public:
  PreprocessorWatcher(const clang::SourceManager &sources, ParsedUnit &parsed)
      : sources(sources), parsed(parsed) {}

  void FileChanged(clang::SourceLocation start, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID) override {
    if (reason == EnterFile && !clang::SrcMgr::isSystem(kind) &&
        sources.getFileEntryRefForID(sources.getFileID(start)) &&
        sources.getFilename(start) != preludePath)
      parsed.enteredFiles.push_back(start);
  }

  // A macro that the file itself defines further down is its include guard.
  using PPCallbacks::Ifndef;
  void Ifndef(clang::SourceLocation where, const clang::Token &,
              const clang::MacroDefinition &macro) override {
    isAtGuard = false;
    if (!macro || sources.isInSystemHeader(where))
      return;
    const auto [file, offset] = sources.getDecomposedLoc(where);
    const auto [definingFile, definition] =
        sources.getDecomposedLoc(macro.getMacroInfo()->getDefinitionLoc());
    isAtGuard = sources.getFileEntryForID(file) == sources.getFileEntryForID(definingFile) &&
                offset < definition;
  }

  void SourceRangeSkipped(clang::SourceRange skipped, clang::SourceLocation) override {
    if (!std::exchange(isAtGuard, false) && !sources.isInSystemHeader(skipped.getBegin()))
      parsed.skippedBranches.push_back(skipped);
  }

private:
  const clang::SourceManager &sources;
  ParsedUnit &parsed;
  bool isAtGuard = false;
};

class Consumer : public clang::ASTConsumer {
public:
  explicit Consumer(std::function<void(clang::ASTContext &)> use) : use(std::move(use)) {}

  bool shouldSkipFunctionBody(clang::Decl *decl) override { return isBodyUnneeded(*decl); }
  void HandleTranslationUnit(clang::ASTContext &context) override { use(context); }

private:
  std::function<void(clang::ASTContext &)> use;
};

class Action : public clang::ASTFrontendAction {
public:
  Action(ParsedUnit &parsed, std::function<void()> done) : parsed(parsed), done(std::move(done)) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<PreprocessorWatcher>(compiler.getSourceManager(), parsed));
    return std::make_unique<Consumer>([this](clang::ASTContext &context) {
      parsed.context = &context;
      done();
    });
  }

private:
  ParsedUnit &parsed;
  std::function<void()> done;
};

class PreambleWriter : public clang::PCHGenerator {
public:
  // Harmless errors are still errors to Clang.
  PreambleWriter(clang::CompilerInstance &compiler, std::shared_ptr<clang::PCHBuffer> bytes)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), preamblePath, "",
                     std::move(bytes), compiler.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/true) {
  }

  bool shouldSkipFunctionBody(clang::Decl *decl) override { return isBodyUnneeded(*decl); }
};

class PreambleAction : public clang::ASTFrontendAction {
public:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<PreprocessorWatcher>(compiler.getSourceManager(), parsed));
    return std::make_unique<PreambleWriter>(compiler, bytes);
  }

  std::shared_ptr<clang::PCHBuffer> bytes = std::make_shared<clang::PCHBuffer>();
  ParsedUnit parsed;
};

} // namespace

bool ParsedUnit::testsArchitecture() const {
  const clang::SourceManager &sources = context->getSourceManager();
  return llvm::any_of(enteredFiles, [&](clang::SourceLocation start) {
    // The macros of <nv/target> test it on the user's behalf.
    return mentionsAny(
        sources.getBufferData(sources.getFileID(start)),
        {"__CUDA_ARCH__", "NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"});
  });
}

std::optional<std::string> precompile(const CompileJob &job) {
  Invocation invocation(job);
  PreambleAction action;
  invocation.run(action);
  // The unit's own, empty, file is one. CPATH may have led to others.
  if (!invocation.acceptIfSound() || !action.bytes->IsComplete ||
      action.parsed.enteredFiles.size() > 1)
    return std::nullopt;
  return std::string(action.bytes->Data.begin(), action.bytes->Data.end());
}

std::optional<CompileErrors> compile(const CompileJob &job,
                                     llvm::function_ref<void(const ParsedUnit &)> use) {
  Invocation invocation(job);
  ParsedUnit parsed{.originals = &invocation.files().originals()};
  Action action(parsed, [&] {
    if (invocation.acceptIfSound())
      use(parsed);
  });
  return invocation.run(action);
}

} // namespace flatten

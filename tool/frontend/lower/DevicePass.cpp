// A unit that tests __CUDA_ARCH__ is lowered twice. The device's pass finds the host's declarations
// by their keys, and adds only what differs.
#include "facts/Tokens.h"
#include "frontend/Lexing.h"
#include "frontend/lower/Forks.h"
#include "frontend/lower/Lowering.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/FormatVariadic.h>

using llvm::dyn_cast;

namespace flatten {
namespace {

/// The pass compiles host functions too, but only to throw them away.
bool mayRunOnDevice(const Decl &decl, const clang::FunctionDecl *function) {
  return decl.isKernel || decl.onDevice || function->isConstexprSpecified() ||
         function->isDefaulted();
}

/// The parts of the branch that the others cover too, unless they share only an `#else`.
std::vector<Range> overlapsOf(Range branch, llvm::ArrayRef<Range> others) {
  std::vector<Range> overlaps;
  for (const Range other : others) {
    const Range both{branch.file, std::max(branch.begin, other.begin),
                     std::min(branch.end, other.end)};
    if (other.file == branch.file && both.begin < both.end &&
        llvm::StringRef(both.text()).trim().contains('\n'))
      overlaps.push_back(both);
  }
  return overlaps;
}

/// Whether the parts that lie within the branch hold all of its names.
bool isMadeOf(Range branch, std::vector<Range> parts) {
  std::erase_if(parts, [&](Range part) { return !branch.contains(part); });
  return llvm::all_of(tokensIn(branch), [&](Range token) {
    // Words such as `__device__` may stand outside the range of their declaration.
    const llvm::StringRef text = token.text();
    const bool isName = (llvm::isAlpha(text.front()) || text.front() == '_') &&
                        !(text.starts_with("__") && text.ends_with("__"));
    return !isName || llvm::any_of(parts, [&](Range part) { return part.contains(token); });
  });
}

} // namespace

std::string Lowering::keyInUnit(const clang::NamedDecl *decl) {
  if (!passes)
    return {};
  std::string &key = keysInUnit[decl->getCanonicalDecl()];
  if (!key.empty())
    return key;
  clang::PrintingPolicy distinct = policy;
  distinct.AnonymousTagLocations = true;
  llvm::raw_string_ostream out(key);
  out << "in unit " << passes->unit;
  for (const clang::Decl *level = decl; !llvm::isa<clang::TranslationUnitDecl>(level);
       level = llvm::cast<clang::Decl>(level->getDeclContext())) {
    const auto *named = dyn_cast<clang::NamedDecl>(level);
    if (!named)
      continue;
    named->getNameForDiagnostic(out << ' ', distinct, /*Qualified=*/false);
    const bool isLocal = level->getParentFunctionOrMethod() != nullptr;
    const auto *value = dyn_cast<clang::ValueDecl>(level);
    if (value && (isLocal || llvm::isa<clang::FunctionDecl>(value)))
      value->getType().getCanonicalType().print(out << ':', distinct);
    if (isLocal || (llvm::isa<clang::TagDecl>(named) && !named->getIdentifier())) {
      const Range where = around(level->getLocation());
      out << llvm::formatv("@{0}+{1}", where.file, where.begin);
    }
  }
  // A macro may declare one name many times over.
  const unsigned namesakes = timesKeyed[key]++;
  out << '#' << namesakes;
  return key;
}

void Lowering::findDeviceCodeIn(const clang::Stmt *code) {
  if (!code)
    return;
  if (const auto *lambda = dyn_cast<clang::LambdaExpr>(code)) {
    const clang::Decl *generic = lambda->getDependentCallOperator();
    pending.push_back(generic ? generic : lambda->getCallOperator());
    return;
  }
  if (const auto *declarations = dyn_cast<clang::DeclStmt>(code))
    for (const clang::Decl *decl : declarations->decls())
      if (llvm::isa<clang::RecordDecl>(decl))
        pending.push_back(decl);
  for (const clang::Stmt *child : code->children())
    findDeviceCodeIn(child);
}

void Lowering::addDeviceBody(Decl &decl, const clang::FunctionDecl *definition) {
  if (!mayRunOnDevice(decl, definition))
    return findDeviceCodeIn(definition->getBody());
  if (!linker.takeForDevice(&decl))
    return;
  const JoinedBody joined =
      joinBodies(decl.body, bodyOf(definition), typeOf(context.BoolTy), linker);
  decl.body = joined.body;
  llvm::append_range(passes->lowered, joined.deviceStatements);
  findMentionsInTypes(definition);
  if (!joined.isExact || typeOf(definition->getReturnType()) != decl.type)
    linker.doubtBody(&decl);
}

void Lowering::settleBranches() {
  const std::vector<Range> skipped = skippedBranches();
  const auto keep = [&](Range branch) {
    if (!isNeverCompiled(branch))
      linker.addInactive(branch);
  };
  for (const Range branch : skipped)
    if (!passes->hostFiles.contains(branch.file))
      keep(branch);
  for (const Range branch : passes->skippedByHost) {
    const std::vector<Range> stillSkipped = overlapsOf(branch, skipped);
    std::vector<Range> parts = passes->lowered;
    llvm::append_range(parts, stillSkipped);
    // A branch that only defines macros has no nodes, and the host must not count on them.
    if (tokensIn(branch).empty() || llvm::is_contained(stillSkipped, branch) ||
        !isMadeOf(branch, std::move(parts)))
      continue;
    linker.addDeviceBranch(branch);
    llvm::for_each(stillSkipped, keep);
  }
}

UnitSummary lowerBothPasses(const ParsedUnit &host, const ParsedUnit *device, Linker &linker) {
  Passes passes{.unit = linker.nextUnit()};
  UnitSummary summary = Lowering(host, linker, &passes).run();
  if (!device) {
    for (const Decl *function : passes.deviceFunctions)
      linker.doubtBody(function);
    return summary;
  }
  passes.isOnDevice = true;
  passes.hostFiles.insert_range(llvm::make_first_range(summary.files));
  UnitSummary added = Lowering(*device, linker, &passes).run();
  for (const auto &file : added.files)
    if (!passes.hostFiles.contains(file.first))
      summary.files.push_back(file);
  summary.defined.merge(added.defined);
  summary.needed.merge(added.needed);
  std::erase_if(summary.needed, [&](const auto &name) { return summary.defined.contains(name); });
  summary.hasDevicePass = true;
  return summary;
}

} // namespace flatten

// How the parts of a plan are written.
#pragma once

#include "edit/Draft.h"

namespace flatten::edit {

std::string elementName(const Type *element);
/// As the variable's declaration spells it, so that `real` stays `real`.
std::string elementNameOf(const Decl *variable);
std::string viewType(const plan::FamilyPlan &family, const std::string &element, unsigned rank);

/// `owner` says what has become of the place's variable.
Code spell(const plan::Place &place, Owner owner, Beside context = Beside::Sum);
Code addressOf(const plan::Place &place, Owner owner);
/// The same as an argument of the runtime, whose templates take no array of variable length.
Code tableArgument(const plan::Place &place, Owner owner);
/// `place[0]`, as often as it takes to reach `depth`.
Code firstOf(const plan::Place &place, Owner owner, unsigned depth);
Code spell(const analysis::Extent &extent, Owner owner, Beside context = Beside::Sum);
Code spell(const analysis::Product &factors);
/// The size, or 0 where the nest would not have run and computing `from` could crash.
Code ifNestRuns(const Code &size, llvm::ArrayRef<const Node *> from, const analysis::Nest &nest,
                Owner owner);
/// The end of one of the nest's loops.
Code countOf(const analysis::CountedLoop &loop, const analysis::Nest &nest, Owner owner);
/// `[&](int i) { return value; }`
Code lambdaOf(const Decl *index, const Code &value);
/// `widths([&](int i) { return bytes; })`
Code widthsBy(const Decl *index, const Code &bytes);
Code times(const std::vector<Code> &factors);
/// The name that a merged staging table now goes by, or else the variable itself.
plan::Place survivorOf(const plan::Place &place, Owner owner);
/// The number of rows that a staging vector or array was made with.
Code lengthOf(const Node *container, Owner owner);

/// A function of the runtime as C or C++ spells it, whichever the node is written in.
std::string runtimeName(const std::string &function, const Node *at);
/// Renames the function that a call names.
void renameCallee(Draft &draft, const Node *call, const std::string &name);
/// Moves a site out of its nest; its error messages then speak of row 0.
void hoist(Draft &draft, const analysis::Site &site, const analysis::Nest &nest, bool after);

/// The parts of the draft.
void draftMemory(Draft &draft, const plan::FamilyPlan &family);
void draftViews(Draft &draft, const plan::FamilyPlan &family, bool keepSubscripts,
                const analysis::Context &context);
/// After the views are declared and merged.
void dropDeadInitializers(Draft &draft, const plan::FamilyPlan &family);
/// `View d; d = t;` becomes `View d = t;`, once the dead code is gone. False if there is no such
/// pair.
bool declareViewsWhereSet(Draft &draft, const plan::FamilyPlan &family, const Rendering &rendering);
void draftRepairs(Draft &draft, const plan::FamilyPlan &family, const analysis::Values &values);
void draftSingleRows(Draft &draft, const plan::Plan &plan, const analysis::Values &values);
void draftCopy(Draft &draft, const plan::BulkCopy &copy, const analysis::Values &values);

} // namespace flatten::edit

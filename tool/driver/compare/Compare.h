// `--compare`: tries a rewrite out, away from the user's files.
#pragma once

#include "driver/Options.h"
#include "driver/compare/Trial.h"
#include "frontend/Frontend.h"

namespace flatten {

llvm::Expected<Verdict> compareVersions(const Options &options, const Frontend &frontend,
                                        const NewTexts &texts);

} // namespace flatten

// What the owner of a program calls its arrays.
#pragma once

#include "plan/Plan.h"

namespace flatten {

/// The variable by which the user most likely knows the array.
const Decl *namesakeOf(const plan::FamilyPlan &family);
/// Its name, with the object if it is a member of just one: `grid.u`.
std::string fullNameOf(const Decl *variable);
/// The other arrays that share its type, such as "'b' and 'c'"; empty if there are none.
std::string siblingsOf(const Decl *namesake, const plan::FamilyPlan &family);

} // namespace flatten

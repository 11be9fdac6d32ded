// How many times a type can be subscripted, and what is found at the bottom.
#pragma once

#include "facts/Tree.h"

namespace flatten::analysis {

/// Levels down to the last pointer or vector: 2 for `T **` and `T *[4]`, 1 for `T (*)[4]`, 0 for
/// `T[4][4]`. References do not count.
unsigned depthOf(const Type *type);
unsigned depthOf(const Node *node);
const Type *elementOf(const Type *type);
/// The type below all pointers, vectors and arrays.
const Type *scalarOf(const Type *type);

/// Whether a value of the type contains the field; with `throughPointers`, or leads to it.
bool holdsField(const Type *type, const Decl *field, bool throughPointers);

/// A type whose rows are reached through pointers.
bool isTable(const Type *type);
bool isTable(const Node *node);
bool isVector(const Type *type);
bool isArray(const Type *type);
/// Whether some level is a vector that owns its rows.
bool hasVectorRows(const Type *type);

} // namespace flatten::analysis

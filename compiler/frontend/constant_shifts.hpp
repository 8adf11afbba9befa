// Shifts by a constant that is too large. clang folds them before any pass could give them a GPU's meaning.
#pragma once

#include "clang.hpp"

namespace lockstep::detail::frontend {

// Rewrites each into an operation that leaves zero, or the sign.
void define_constant_shifts(Stmt* body, ASTContext& context);

}  // namespace lockstep::detail::frontend

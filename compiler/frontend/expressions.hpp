// Changes to device code that must come before clang makes IR of it, since the IR would no longer show the case.
#pragma once

#include "clang.hpp"

namespace lockstep::detail::frontend {

// Rewrites each shift by a constant that is too large into an operation that leaves zero, or the sign.
void define_constant_shifts(Stmt* body, ASTContext& context);

// For --check: makes an access through `(float4*)&array[i]` claim the alignment of a float4, and not the array's.
void expose_alignments(Stmt* body, ASTContext& context);

}  // namespace lockstep::detail::frontend

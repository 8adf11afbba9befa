// asm statements. clang parses each for the host's processor, and is told to pass over one whose constraints or percent
// signs it does not know. Which of them are PTX is decided once each function's side is known.
#pragma once

#include <clang/Sema/Sema.h>

#include "spaces.hpp"

namespace lockstep::detail::frontend {

// For the device's side: respells PTX so that its text reaches the IR as it is, with every operand a plain value. False
// if the file has none.
bool mark_ptx(Sema& sema, const Declarations& declarations);

// For the host's side: as under g++, a statement that the host cannot take is an error only if it is compiled.
void refuse_foreign_assembly(Sema& sema, const Declarations& declarations);

}  // namespace lockstep::detail::frontend

// __device__ and its kin. nvcc takes them almost anywhere in a declaration, and clang is particular about attributes.
#pragma once

#include "edits.hpp"

namespace lockstep::detail::dialect {

// If the token is a qualifier, makes it __attribute__((annotate("QUALIFIER"))), at a place where clang gives it to the
// right declaration. A __shared__ variable also becomes thread_local, so that its address is no constant.
void spell_qualifier_as_attribute(const Tokens& tokens, size_t index, Edits& edits);

// If [[...]] or alignas begins at the token, among a declaration's specifiers, moves it before them.
void hoist_standard_attribute(const Tokens& tokens, size_t index, Edits& edits);

}  // namespace lockstep::detail::dialect

// Whole modules of PTX.
#pragma once

#include "syntax.hpp"
#include "target.hpp"

namespace lockstep::detail::ptx {

// Adds the module's kernels, functions and variables to `device`, which holds only the target's library. That must have
// no debug information. After a fault, `device` is of no use.
Faults read_module(StringRef text, Module& device, Target& target, bool is_relocatable);

// Once such a module is linked with C++: makes each direct call from one language into the other pass its arguments as
// the callee takes them. One that cannot becomes a refusal; see lower.hpp.
void fit_calls_across_languages(Module& device);

}  // namespace lockstep::detail::ptx

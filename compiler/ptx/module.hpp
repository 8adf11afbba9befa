// Whole modules of PTX.
#pragma once

#include "syntax.hpp"
#include "target.hpp"

namespace lockstep::detail::ptx {

// Adds the module's kernels, functions and variables to `device`, which holds only the target's library. That must have
// no debug information. `finish_kernels` may still call the library. After a fault, `device` is of no use.
Faults read_module(StringRef text, Module& device, Target& target, bool is_relocatable,
                   function_ref<void()> finish_kernels);

}  // namespace lockstep::detail::ptx

// Kernels that launch kernels. Each function here takes the device code of a whole link with -rdc.
#pragma once

#include "passes.hpp"

namespace lockstep::detail::amdgpu {

// Makes a kernel's address its number in the link, counted from 1, and gives each parent one more parameter.
void link_children(Module& device);

// Names that parameter in the code object, once the kernels have been made.
void name_parent_parameters(Module& device);

// Defines the table by which the runtime knows the link's kernels. It is empty if none is a parent.
void list_linked_kernels(Module& object, Module* device);

}  // namespace lockstep::detail::amdgpu

// Turns a kernel's definition into a stub that queues its body, as nvcc does.
//
//   __global__ void scale(float* x, int n) { BODY }
//
// becomes, on the same lines,
//
//   void scale(float* argument_0, int argument_1) {
//     struct Body { static void run(Parameter<decltype(argument_0)> x, Parameter<decltype(argument_1)> n) { BODY } };
//     struct Kernel { /* the stub's address, the body's, the signature and the launch bounds */ };
//     launch_from_stub<Kernel>(argument_0, argument_1);
//   }
//
// so that overloads, default arguments, templates and pointers to kernels work as they do for any function.
#pragma once

#include <optional>

#include "declarations.hpp"

namespace lockstep::detail::frontend {

// Names that the stub declares, for use in its body.
inline constexpr std::string_view kernel_type = "__lockstep_kernel";
inline constexpr std::string_view kernel_signature = "__lockstep_signature";

// Rewrites the kernel whose __global__ is at `specifier`. Gives the opening brace of its body, if it has one.
std::optional<size_t> rewrite_kernel(Source& source, size_t specifier);

}  // namespace lockstep::detail::frontend

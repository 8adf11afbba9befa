// --check: the compiler's thread and alignment instrumentation, with its calls sent to Lockstep's checker.
#pragma once

#include "compile.hpp"

namespace lockstep::detail::driver {

[[noreturn]] void refuse_check();

// Throws unless --check is absent or can be had.
void require_checker(const Toolchain& toolchain, const Compilation& compilation);

// They go after the user's flags, since lines stay exact only at this level of optimisation.
Words instrumenting_flags(const std::string& compiler);

// Renames the object's calls of the sanitizers, the engine, and the C library's functions that touch memory.
void redirect_calls(const std::string& object);

// Runs a command that compiles host code to the compilation's output, instrumented if --check asks for that.
void compile_host_code(const Toolchain& toolchain, const Compilation& compilation, const Words& command);

}  // namespace lockstep::detail::driver

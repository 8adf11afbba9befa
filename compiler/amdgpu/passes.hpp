// The steps that turn a file's device IR into code for an AMD GPU, in the order in which they run. The IR begins as the
// host's, so both sides agree on every type. What it calls of a runtime is in backends/hip/frontend/library.
#pragma once

#include "compiler/cpu/prepare/passes.hpp"
#include "compiler/passes/modules.hpp"

namespace lockstep::detail::amdgpu {

using lower::internalise;
using lower::is_device_code;
using lower::kernel_name;
using lower::reachable_from;

enum AddressSpace : unsigned { flat_space = 0, global_space = 1, lds_space = 3, constant_space = 4, scratch_space = 5 };

// Calls a function of the library, which it declares by these types.
CallInst* call_library(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> arguments = {});

// Prints the text and ends the launch.
void fail_at_run_time(IRBuilderBase& builder, Value* text);

// "file:line: ", or nothing if the place is not known. It is the innermost that lies outside Lockstep's headers.
std::string place_of(const Instruction& step);

// Ends the compilation.
[[noreturn]] void refuse(const Twine& message);
[[noreturn]] void refuse_undefined(const GlobalValue& symbol);
[[noreturn]] void refuse_address_of_managed(const GlobalVariable& variable);

// The library in `object` takes the place of the headers' portable code.
void drop_what_library_has(Module& device, const Module& object);

// nvcc takes only the constructors of variables that can run as the file is compiled.
void run_constructors(Module& device);

// Gives CUDA's atomic functions and fences their scopes, and no more order than CUDA promises.
void scope_atomics(Module& device);

// A barrier that counts votes costs three. This lets lower_calls see where PTX does not read the count.
void expose_unread_votes(Module& device);

// Removes aliases, exceptions and variable arguments, but for printf's.
void make_calls_plain(Module& device);
inline constexpr StringLiteral printf_name = "lockstep_printf";

// Finds the kernels in which lanes of one wavefront may wait for each other. Each gets its calls inlined, and its
// waits held back from the optimiser for take_turns.
void hold_waits(Module& device, bool explains);
inline constexpr StringLiteral held_suffix = ".held";
inline constexpr StringLiteral held_waits = "lockstep-held-waits";
// More of their attributes: threads may wait at different barriers at once, or at different warp operations.
inline constexpr StringLiteral split_barriers = "lockstep-split-barriers", split_meetings = "lockstep-split-meetings";

// Moves into a flattened kernel the chosen functions that it still calls, which are recursive or very large. They keep
// their variables on a stack of the kernel's. Gives the functions that it has moved.
SmallVector<Function*> absorb_calls(Function& flat, simd::Inliner& inliner, function_ref<bool(Function&)> is_chosen);

// Makes the launch fail if lanes that a warp operation named, and that were not there, come to another one.
void check_for_missed_meetings(Function& flat);

// The calls of compiler/tile_calls.hpp. The first puts a meeting of the warp before each.
void meet_before_tile_calls(Module& device);
void lower_tile_calls(Module& device);

// Computes in double, as nvcc does. Memory keeps the host's format.
void narrow_long_doubles(Module& device);

// Spells out in bytes what the GPU would lay out otherwise than the host.
void fix_layouts(Module& device);

// printf, arguments in memory, and the math intrinsics that the GPU has no instruction for.
void lower_calls(Module& device);

// threadIdx and its kin.
void bind_builtins(Module& device);

// Makes a kernel of each thread function.
void make_kernels(Module& device);

// Moves local, shared, constant and global variables to their address spaces.
void place_variables(Module& device);

// Moves the device's module into `object`, which holds the library, and brings in what both need of ROCm's bitcode.
void link_device(Module& object, std::unique_ptr<Module> device, ArrayRef<std::string> rocm_files);

// These run once the code has been inlined and simplified.

// Makes the lanes of a kernel with held waits take turns.
void take_turns(Function& function);

// Makes a loop of a float atomicAdd in global memory, which flushes subnormals as an H100's does.
void expand_float_atomics(Function& function);

// Picks the GPU's own instructions where they have CUDA's meaning, and avoids those that only come close or
// that LLVM gets wrong.
void choose_instructions(Function& function);

// The host's side.

// Lets this file launch the kernels of files that ROCm's compiler built, and lets those launch this one's.
void join_foreign_launches(Module& host);

// Moves the host's side into `object`, and makes that register the device's kernels and variables. With -rdc, the
// device's module goes into the object too.
void link_host(Module& object, std::unique_ptr<Module> host, Module& device, bool is_relocatable);

// Defines the bundle of code objects that the object registers.
void embed_image(Module& object, StringRef file);

}  // namespace lockstep::detail::amdgpu

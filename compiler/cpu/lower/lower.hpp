// The steps that turn a file's device IR into code for a CPU's workers, in the order in which they run.
#pragma once

#include "compiler/passes/modules.hpp"
#include "compiler/variants.hpp"

namespace lockstep::detail::lower {

// For --check: keeps calls apart, and tests the alignment of copies.
void prepare_for_checker(Function& function);

// Marks each __shared__ variable as one, and makes those without a size the launch's dynamic memory.
void find_shared_variables(Module& device, const Options& options);
bool is_shared_variable(const Value& value);

// A variable of the device's that lives as long as the program.
struct Variable {
  std::string name, space;
  std::string symbol;  // As the host's module has it.
  GlobalValue* shadow = nullptr;
  GlobalVariable* storage = nullptr;
};

// Moves both sides into `object`, where the device's symbols have names of their own.
std::vector<Variable> link_sides(Module& object, std::unique_ptr<Module> host, std::unique_ptr<Module> device,
                                 const Options& options);

// If the host's side has OpenMP code, makes the whole program's go to this library, which is LLVM's.
void lead_to_one_openmp(Module& object, StringRef library);

// Makes device code ask for the running device's copy of each variable, and gives each its entry in the file's table.
std::vector<Constant*> lower_variables(Module& object, ArrayRef<Variable> variables, const Options& options);

// Makes warp functions of the calls in compiler/tile_calls.hpp.
void lower_tile_calls(Module& object, const Options& options);

enum class Postponing { none, many_instances, all };

// Compiles each kernel for the engines, and gives its entry in the file's table.
std::vector<Constant*> lower_kernels(Module& object, const Options& options, Postponing postponing);

// Keeps the kernel in its object, to be vectorised at its first launch. Gives its CompiledKernel, or null if the kernel
// cannot be taken out of its file.
Constant* postpone_kernel(Function& flattened, unsigned thread_limit, const Options& options);

// Vectorises what postpone_kernel has kept, for one block, and defines its ResumedKernel.
void resume_kernel(Module& object, std::unique_ptr<Module> postponed, simd::Extent block);

void define_file_table(Module& object, ArrayRef<Constant*> kernels, ArrayRef<Constant*> variables);

// The offsets, in the kernel's arguments, of the pointers that it may dereference or compare with such a one. Its calls
// must have been inlined.
DenseSet<uint64_t> followed_pointers(Function& thread);

// These run once the code has been optimised.

// Makes scalar code let other threads run wherever it may be waiting for them.
void add_turns(Function& function, const Options& options);

// Gives the kernels that cannot wait a cheaper launch.
void note_waiting_kernels(Module& object);

// Makes loops of a float atomicAdd, which flushes subnormals in global memory, and of what the checker would not see.
void expand_atomics(Function& function, const Options& options);

// Spares a program with one device the calls that lower_variables has made, now that they have left the loops.
void skip_copies_on_one_device(Function& function);

// Each function asks the runtime where its worker keeps a __shared__ variable.
void lower_shared_variables(Module& object);

}  // namespace lockstep::detail::lower

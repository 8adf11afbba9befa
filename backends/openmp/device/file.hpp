// What the object of a .cu file and the runtime tell each other.
#pragma once

#include "../../common/frontend/builtins.hpp"

namespace lockstep {
namespace detail {

struct CompiledFile;

// When its program or library is loaded, and when that is unloaded. A link that lacks the runtime reports this symbol.
void register_file(const CompiledFile& file) __asm__(
    "lockstep_compiled_this_file_so_link_the_runtime_of_lockstep_and_not_the_libcudart_of_nvidia");
void unregister_file(const CompiledFile& file);

// `macros` has a word for each line of cpu_features.def, which is 1 where the feature is needed. Ends the process if
// one is lacking.
void require_instruction_set(const char* macros);

extern LOCKSTEP_PER_WORKER bool thread_was_parked;

}  // namespace detail
}  // namespace lockstep

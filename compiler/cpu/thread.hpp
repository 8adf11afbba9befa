// The form in which the passes hold a kernel: a function that runs one thread, and the runtime's calls within it.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

// The function's first parameters. Those marked as a triple are followed by their y and z.
enum Input : unsigned {
  packed_arguments,
  shared_memory,
  dynamic_shared_memory,
  private_memory,  // The warp's.
  lane_index,      // The thread's place in the vector.
  lane_count,
  vote_count,  // What the last barrier returned.
  thread_index,
  block_index = thread_index + 3,
  block_size = block_index + 3,
  grid_size = block_size + 3,
  block_origin = grid_size + 3,  // blockIdx * blockDim
  input_count = block_origin + 3,
};

inline bool is_input(const Value* value, unsigned input) {
  const auto* argument = dyn_cast<Argument>(value);
  return argument != nullptr && argument->getArgNo() == input;
}

// A call that is not inlined carries threadIdx and blockIdx in an operand bundle of this name, to be stored where the
// callee looks for them.
inline constexpr StringLiteral builtins_bundle = "lockstep.builtins";

// An empty function with those parameters and then `more`, and with the target of `model`.
Function* make_thread_function(Function& model, const Twine& name, ArrayRef<Type*> more = {});

// Gives `function` the instruction set and the sanitizers of `model`, and none of its other attributes.
void copy_target(const Function& model, Function& function);

// The runtime's functions that the passes know. backends/common/frontend gives them these assembler names.
enum class Primitive {
  none,
  barrier,
  yield,
  ballot,
  read_lane,
  synchronize,
  warp_function,  // Not the runtime's, and one of many. See warp_functions.hpp.
  active_lanes,
  lane,
  dynamic_shared,
  increment,
  decrement,
  // Not the runtime's. See prepare/row_walks.cpp and schedule/regions.hpp.
  read_ahead,
  prefetch,  // (address, the bytes that each lane will read there). See prepare/stages.cpp.
  suspend,
};

inline constexpr StringLiteral warp_function_prefix = "lockstep_warp_function.";

// The most that read_ahead takes from one thread's row.
inline constexpr unsigned read_ahead_bytes = 64;

Primitive primitive_of(const Function* function);
Primitive primitive_of(const Instruction& instruction);
bool calls(const Function& function, Primitive primitive);
bool calls(const Loop& loop, Primitive primitive);
inline bool is_barrier(const Instruction& step) { return primitive_of(step) == Primitive::barrier; }
FunctionCallee declare(Module& module, Primitive primitive, FunctionType* type);

inline bool is_warp_operation(Primitive primitive) {
  return primitive >= Primitive::ballot && primitive <= Primitive::active_lanes;
}

// Whether it is a warp operation that waits for the lanes in its mask, which is its first operand.
bool waits_for_lanes(const Instruction& instruction);
bool names_whole_warp(const Instruction& instruction);

// Whether it is a volatile access that other threads may see. To a thread's own variables, the word means no such
// thing.
bool is_volatile_access(const Instruction& instruction);

// A function of lockstep::detail::one_lane is an atomic update that waits for no other thread. It is called lane by
// lane: as vector code, lanes with one address would each retry until all before them had succeeded.
inline bool is_for_one_lane(const Function* function) {
  return function != nullptr && function->getName().starts_with("_ZN8lockstep6detail8one_lane");
}

// Whether the pointer can only lead into shared or private memory: that of one worker, within 32 bits, with margins.
bool is_local(const Value* pointer);

// Whether it leads to the kernel's arguments, which never change.
bool is_argument(const Value* pointer);

// Whether it is the call that gives a __device__ variable's address on the running device. See lower/variables.cpp.
bool is_device_copy(const Value* value);

// A pointer that the kernel was given cannot lead into shared or private memory. One that it has loaded may.
bool is_global(const Value* pointer);

}  // namespace lockstep::detail::simd

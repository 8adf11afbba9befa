#include "layouts.hpp"

#include "analyse/strides.hpp"
#include "widen/target.hpp"

namespace lockstep::detail::simd {
namespace {

// Larger kernels get fewer copies, which keeps the time to compile them in proportion. The sizes count instructions.
constexpr unsigned most_for_two_warps_per_byte = 4;  // Of a register.
constexpr unsigned most_for_narrow_rows = 150;
constexpr unsigned most_for_unlikely_blocks = 150;
constexpr unsigned most_for_unmasked_copy = 1200;
constexpr unsigned shortest_long_chain = 32;
// What schedule/overtaking.hpp and the turns add to the vector code.
constexpr unsigned size_of_wait = 300;

bool uses(const Function& thread, unsigned input) { return !thread.getArg(input)->use_empty(); }

template <class Predicate>
bool has(const Function& thread, Predicate predicate) {
  return any_of(instructions(thread), predicate);
}

bool has_warp_operations(const Function& thread) {
  return has(thread, [](const Instruction& step) { return is_warp_operation(primitive_of(step)); });
}

// A function that is not inlined may use shared memory, or print.
bool may_reach_thread_locals(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && (call->getIntrinsicID() == Intrinsic::threadlocal_address ||
                             (call->hasOperandBundles() && !call->doesNotReturn()));
}

// Of a loop that lanes leave at times that their data decide.
bool is_in_ragged_loop(const Instruction& instruction, const Shapes& shapes) {
  const Loop* loop = shapes.structure().loops().getLoopFor(instruction.getParent());
  SmallVector<BasicBlock*> exiting;
  if (loop != nullptr) loop->getExitingBlocks(exiting);
  return any_of(exiting,
                [&](const BasicBlock* block) { return shapes[block->getTerminator()->getOperand(0)].varying; });
}

bool is_slow_in_vectors(const Instruction& instruction, const Shapes& shapes) {
  const bool divides = (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv) &&
                       !isa<Constant>(instruction.getOperand(1));
  return shapes[&instruction].varying && (divides || (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)));
}

// Whether many operations on reals each wait for the one before, as in a loop that nvcc has unrolled.
bool has_long_chain(const Function& thread) {
  DenseMap<const Value*, unsigned> lengths;
  return has(thread, [&](const Instruction& step) {
    if (!step.getType()->isFloatingPointTy()) return false;
    unsigned length = 0;
    for (const Value* operand : step.operand_values()) length = std::max(length, lengths.lookup(operand));
    return (lengths[&step] = length + 1) >= shortest_long_chain;
  });
}

// A vector is one warp unless no thread can tell.
unsigned lanes_for(const Shapes& shapes, uint32_t traits) {
  const Function& thread = shapes.structure().function();
  if ((traits & needs_true_warps) != 0) return 32;
  const unsigned register_bytes = Target(thread).vector_bytes();
  const auto narrowed = [&](unsigned lanes) { return (traits & uses_shared_memory) != 0 ? 32 : std::max(lanes, 8U); };
  // Rows that lie a power of two apart share the sets of a cache, which has about eight ways.
  if (calls(thread, Primitive::read_ahead) ||
      has(thread, [&](const Instruction& step) { return walks_scattered_rows(step, shapes); })) {
    return narrowed(8);
  }
  // Idle lanes cost as much as busy ones.
  if (has(thread, [&](const Instruction& step) {
        return is_slow_in_vectors(step, shapes) && is_in_ragged_loop(step, shapes);
      })) {
    return narrowed(register_bytes / 4);
  }
  if ((traits & scatters) != 0 || (shapes.structure().loops().empty() && !has_long_chain(thread))) return 32;
  if (has(thread, [&](const Instruction& step) { return step.isTerminator() && is_in_ragged_loop(step, shapes); })) {
    return narrowed(register_bytes / 2);
  }
  // Two warps hide the latency of a small loop's chain of operations.
  return thread.getInstructionCount() <= most_for_two_warps_per_byte * register_bytes ? 64 : 32;
}

}  // namespace

uint32_t traits_of(const Shapes& shapes) {
  const Function& thread = shapes.structure().function();
  const bool shares =
      uses(thread, shared_memory) || uses(thread, dynamic_shared_memory) || has(thread, may_reach_thread_locals);
  const bool waits = calls(thread, Primitive::barrier) || calls(thread, Primitive::yield);
  const bool is_volatile = has(thread, [](const Instruction& step) { return step.isVolatile(); });
  uint32_t traits = 0;
  if (shares) traits |= uses_shared_memory;
  if (!shares && !waits && !is_volatile) traits |= independent_blocks;
  if (is_volatile || has_warp_operations(thread)) traits |= needs_true_warps;
  if (uses(thread, block_origin)) traits |= needs_small_grid;
  if (has(thread, [&](const Instruction& step) { return is_scattered(step, shapes); })) traits |= scatters;
  return traits;
}

SmallVector<Choice> layouts_for(const Shapes& shapes, uint32_t traits, unsigned thread_limit) {
  const Function& thread = shapes.structure().function();
  const auto yields =
      count_if(instructions(thread), [](const auto& step) { return primitive_of(step) == Primitive::yield; });
  const unsigned size = thread.getInstructionCount() + yields * size_of_wait;
  const bool is_flat = !uses(thread, thread_index + 1) && !uses(thread, thread_index + 2);
  const unsigned lanes = lanes_for(shapes, traits);
  // Such a kernel was written for blocks of whole warps, and any other launch is rare enough for fibers.
  if (is_flat && lanes == 32 && thread_limit != 0 && thread_limit % 32 == 0 && size > most_for_unlikely_blocks)
    return {{{32, 1, Fit::aligned}, size <= most_for_unmasked_copy}};
  // Knowing that rows are whole makes a warp's number uniform.
  const Fit fit = has_warp_operations(thread) ? Fit::aligned : Fit::padded;
  SmallVector<Choice> choices;
  const auto add = [&](unsigned row_lanes, unsigned rows) {
    choices.push_back({{row_lanes, rows, fit}, size <= most_for_unmasked_copy});
  };
  if (lanes == 64) is_flat ? add(64, 1) : add(32, 2);
  add(std::min(lanes, 32U), 1);
  if (!is_flat && lanes > 16) add(16, lanes / 16);
  if (!is_flat && lanes > 8 && size <= most_for_narrow_rows) add(8, std::min(lanes, 32U) / 8);
  if ((traits & needs_true_warps) != 0) choices.push_back({{32, 1, Fit::linear}, false});
  return choices;
}

}  // namespace lockstep::detail::simd

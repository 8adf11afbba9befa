// For the passes that cut a thread where its source has no barrier.
#pragma once

#include "../analyse/shapes.hpp"

namespace lockstep::detail::simd {

inline Instruction* add_barrier(const Instruction& model, Instruction& before) {
  Instruction* barrier = model.clone();
  barrier->setOperand(0, ConstantInt::getFalse(model.getContext()));
  barrier->insertInto(before.getParent(), before.getIterator());
  return barrier;
}

// Whether all threads that go on to a barrier run the block. If a barrier is not for all, those that pass it by would
// count, at an added one, as having come to it.
inline bool is_for_all(const BasicBlock* block, const Shapes& shapes) {
  return shapes.within_block().leader(block)->isEntryBlock();
}

}  // namespace lockstep::detail::simd

// A tiled product copies a stage from global memory, waits at a barrier, multiplies, and goes on to the next stage.
// A stage's rows lie in too many pages for a CPU's prefetcher, so each load asks for what it will read in the next.
#include "passes.hpp"
#include "prefetches.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr size_t most_prefetches = 32;

// Computes what values will be in the loop's next trip, as far as its counters decide that.
class NextTrip {
 public:
  NextTrip(const Loop& loop, Repeater repeater) : loop_(loop), repeater_(repeater) {}

  // The value itself if that is the best guess.
  Value* of(Value* value) {
    auto* step = dyn_cast<Instruction>(value);
    if (step == nullptr || !loop_.contains(step)) return value;
    if (Value* known = next_.lookup(step)) return known;
    Value* next = nullptr;
    if (auto* phi = dyn_cast<PHINode>(step); phi != nullptr && phi->getParent() == loop_.getHeader()) {
      next = now(phi->getIncomingValueForBlock(loop_.getLoopLatch()), 4);
    } else if (Repeater::may_repeat(*step)) {
      next = repeater_.with_operands(*step, [&](Value* operand) { return of(operand); });
    }
    return next_[step] = next != nullptr ? next : value;
  }

 private:
  // A value that this trip may not have come to yet. Null if it is not cheap.
  Value* now(Value* value, unsigned depth) {
    auto* step = dyn_cast<Instruction>(value);
    if (step == nullptr || repeater_.is_known(*step)) return value;
    if (depth == 0 || !Repeater::may_repeat(*step)) return nullptr;
    return repeater_.with_operands(*step, [&](Value* operand) { return now(operand, depth - 1); });
  }

  const Loop& loop_;
  Repeater repeater_;
  DenseMap<Instruction*, Value*> next_;
};

// The address and the size, if it reads global memory.
std::optional<std::pair<Value*, uint64_t>> global_read_by(Instruction& step) {
  if (auto* load = dyn_cast<LoadInst>(&step); load != nullptr && is_global(load->getPointerOperand())) {
    return {{load->getPointerOperand(), data_layout(*step.getFunction()).getTypeStoreSize(load->getType())}};
  }
  auto* copy = dyn_cast<MemTransferInst>(&step);
  if (copy == nullptr || !is_global(copy->getRawSource()) || !isa<ConstantInt>(copy->getLength())) return std::nullopt;
  return {{copy->getRawSource(), cast<ConstantInt>(copy->getLength())->getZExtValue()}};
}

}  // namespace

void prefetch_stages(Function& thread) {
  if (!calls(thread, Primitive::warp_function)) return;
  const DominatorTree dominators(thread);
  const LoopInfo loops(dominators);
  size_t count = 0;
  for (Instruction* step : instructions_of(thread)) {
    const auto read = global_read_by(*step);
    const Loop* loop = read ? loops.getLoopFor(step->getParent()) : nullptr;
    while (loop != nullptr && !calls(*loop, Primitive::barrier)) loop = loop->getParentLoop();
    if (!read || loop == nullptr || loop->getLoopLatch() == nullptr || !calls(*loop, Primitive::warp_function))
      continue;
    // After the neighbouring loads, which may then still be made as one.
    Instruction* place = step;
    while (!place->isTerminator() && primitive_of(*place) == Primitive::none) place = place->getNextNode();
    Value* next = NextTrip(*loop, {*place, dominators}).of(read->first);
    if (next == read->first) continue;
    add_prefetch(*place, next, std::max<uint64_t>(read->second, 1));
    if (++count == most_prefetches) return;
  }
}

}  // namespace lockstep::detail::simd

// A block that loads a tile, works on it between barriers and stores it leaves the memory idle while it works, and
// waits for it otherwise. So each warp asks for what a later one will load, and asks early for the place of its own
// output.
#include "passes.hpp"
#include "prefetches.hpp"

namespace lockstep::detail::simd {
namespace {

// Fewer are too few to wait for, and more would not stay in the cache.
constexpr size_t fewest_tile_accesses = 4, most_tile_accesses = 32;
constexpr unsigned threads_ahead = 96;

// Computes values again at one place, with `copies` standing in for some of their operands.
struct Recomputation {
  Repeater repeater;
  DenseMap<Value*, Value*> copies = DenseMap<Value*, Value*>();

  // Null if it is not known there.
  Value* of(Value* value) {
    if (copies.contains(value)) return copies[value];
    auto* step = dyn_cast<Instruction>(value);
    if (step == nullptr) return value;
    Value* again = Repeater::may_repeat(*step)
                       ? repeater.with_operands(*step, [&](Value* operand) { return of(operand); })
                       : nullptr;
    return copies[step] = again == nullptr && repeater.is_known(*step) ? step : again;
  }
};

// The block's accesses of that kind to whole rows of global memory, if they amount to a tile.
template <class Access>
SmallVector<Access*> tile_accesses(BasicBlock& block, const Shapes& shapes) {
  SmallVector<Access*> found;
  for (Instruction& step : block) {
    auto* access = dyn_cast<Access>(&step);
    if (access == nullptr || !is_global(access->getPointerOperand())) continue;
    const Shape shape = shapes[access->getPointerOperand()];
    const int64_t bytes = data_layout(*block.getParent()).getTypeStoreSize(getLoadStoreType(access));
    if (!shape.varying && shape.stride == bytes) found.push_back(access);
  }
  if (found.size() < fewest_tile_accesses || found.size() > most_tile_accesses) found.clear();
  return found;
}

// The first barrier outside loops that is sure to come before the block.
Instruction* first_barrier_above(BasicBlock* block, const Structure& structure) {
  Instruction* first = nullptr;
  for (const DomTreeNode* node = structure.dominators()[block]->getIDom(); node != nullptr; node = node->getIDom()) {
    BasicBlock* above = node->getBlock();
    const auto found = find_if(*above, is_barrier);
    if (found != above->end() && structure.loops().getLoopFor(above) == nullptr) first = &*found;
  }
  return first;
}

}  // namespace

void prefetch_tiles(Function& thread) {
  if (!calls(thread, Primitive::barrier) || !thread.getArg(thread_index + 1)->use_empty()) return;
  const auto may_hold_tile = [](const BasicBlock& block) {
    const auto is_global_access = [](const Instruction& step) {
      return isa<LoadInst, StoreInst>(step) && is_global(getLoadStorePointerOperand(&step));
    };
    return hasNItemsOrMore(block.begin(), block.end(), fewest_tile_accesses, is_global_access);
  };
  if (none_of(thread, may_hold_tile)) return;
  const Structure structure(thread);
  const Shapes shapes(structure, {32, 1, Fit::aligned});
  const auto prefetch = [&](const auto& accesses, Recomputation addresses) {
    for (auto* access : accesses) {
      Value* pointer = access->getPointerOperand();
      if (Value* address = addresses.of(pointer))
        add_prefetch(addresses.repeater.place, address, shapes[pointer].stride);
    }
  };
  for (BasicBlock* block : structure.order()) {
    if (structure.loops().getLoopFor(block) != nullptr) continue;
    if (const auto loads = tile_accesses<LoadInst>(*block, shapes); !loads.empty()) {
      IRBuilder<> builder(loads.front());
      Value* index = thread.getArg(thread_index);
      Value* later = builder.CreateAdd(index, builder.getInt32(threads_ahead));
      prefetch(loads, {{*loads.front(), structure.dominators()}, {{index, later}}});
    }
    const auto stores = tile_accesses<StoreInst>(*block, shapes);
    if (Instruction* barrier = stores.empty() ? nullptr : first_barrier_above(block, structure))
      prefetch(stores, {{*barrier->getNextNode(), structure.dominators()}});
  }
}

}  // namespace lockstep::detail::simd

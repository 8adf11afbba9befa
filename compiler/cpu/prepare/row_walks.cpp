// Where each thread walks along its own row of memory, reads a piece of every row at once instead of gathering.
//
//   x = *p;   becomes   if (next == end) { end = read_ahead(p, buffer); next = 0; }
//                       x = buffer[next++];
//
// In an unrolled loop, the loads of one trip share a buffer.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "../analyse/strides.hpp"
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned shortest_row = 8, longest_step = 64;

// Nothing in the loop can make what has been read ahead stale.
bool leaves_alone(const Loop& loop, const Value* pointer) {
  return all_of(loop.blocks(), [&](const BasicBlock* block) {
    return all_of(*block, [&](const Instruction& instruction) {
      const auto* store = dyn_cast<StoreInst>(&instruction);
      return !instruction.mayWriteToMemory() ||
             (store != nullptr && store->isSimple() && is_local(store->getPointerOperand()) && is_global(pointer));
    });
  });
}

// Follows a value that grows by the same amount in each trip.
class Walk {
 public:
  explicit Walk(const Loop& loop) : loop_(loop) {}

  // In bytes, for a pointer. It holds until the index that `extension` widens wraps.
  std::optional<int64_t> step_of(const Value* value) {
    if (loop_.isLoopInvariant(value)) return 0;
    const auto* instruction = cast<Instruction>(value);
    if (const auto* phi = dyn_cast<PHINode>(instruction)) return step_of_phi(*phi);
    SmallVector<int64_t, 4> steps;
    for (const Value* operand : instruction->operands()) {
      const std::optional<int64_t> step = ++visits_ < 200 ? step_of(operand) : std::nullopt;
      if (!step) return std::nullopt;
      steps.push_back(*step);
    }
    const bool is_fixed =
        is_pure(*instruction) || (isa<LoadInst>(instruction) && is_argument(instruction->getOperand(0)));
    if (all_of(steps, [](int64_t step) { return step == 0; })) return is_fixed ? std::optional(0) : std::nullopt;
    if (instruction->getOpcode() == Instruction::Add) return steps[0] + steps[1];
    if (instruction->getOpcode() == Instruction::Sub) return steps[0] - steps[1];
    if (instruction->getOpcode() == Instruction::Mul) {
      const auto* factor = dyn_cast<ConstantInt>(instruction->getOperand(1));
      const bool scales = factor != nullptr && factor->getValue().ule(8) && std::abs(steps[0]) <= longest_step;
      return scales ? std::optional(steps[0] * factor->getSExtValue()) : std::nullopt;
    }
    if (isa<SExtInst, ZExtInst>(instruction) && extension == nullptr && steps[0] == 1) {
      extension = cast<CastInst>(instruction);
      return 1;
    }
    const auto* element = dyn_cast<GetElementPtrInst>(instruction);
    if (element == nullptr || any_of(drop_end(drop_begin(steps)), [](int64_t step) { return step != 0; }))
      return std::nullopt;
    return steps.front() + steps.back() * size_of(*element);
  }

  const CastInst* extension = nullptr;

 private:
  static int64_t size_of(const GetElementPtrInst& element) {
    return data_layout(*element.getFunction()).getTypeAllocSize(element.getResultElementType());
  }

  std::optional<int64_t> step_of_phi(const PHINode& phi) const {
    if (phi.getParent() != loop_.getHeader()) return std::nullopt;
    const auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop_.getLoopLatch()));
    if (next == nullptr || next->getNumOperands() != 2 || next->getOperand(0) != &phi) return std::nullopt;
    const auto* step = dyn_cast<ConstantInt>(next->getOperand(1));
    if (step == nullptr || step->getValue().ugt(longest_step)) return std::nullopt;
    if (const auto* element = dyn_cast<GetElementPtrInst>(next)) return step->getSExtValue() * size_of(*element);
    return next->getOpcode() == Instruction::Add ? std::optional(step->getSExtValue()) : std::nullopt;
  }

  const Loop& loop_;
  unsigned visits_ = 0;
};

bool may_walk_a_row(const LoadInst& load, const Loop& loop, const Shapes& shapes) {
  const Value* pointer = load.getPointerOperand();
  const Shape shape = shapes[pointer];
  Type* type = load.getType();
  if (!type->isFloatTy() && !type->isDoubleTy() && !type->isIntegerTy(32) && !type->isIntegerTy(64)) return false;
  const int64_t bytes = type->getScalarSizeInBits() / 8;
  // Every lane that goes round again has made this load, so all agree on their place in the buffer.
  return (shape.varying || std::abs(shape.stride) > 4 * bytes) && !is_local(pointer) && leaves_alone(loop, pointer) &&
         load.getAlign().value() >= static_cast<uint64_t>(bytes) &&
         shapes.structure().dominators().dominates(load.getParent(), loop.getLoopLatch()) &&
         !may_be_contiguous(shapes, pointer);
}

// This load and the later ones of its block that, one after another, read all of a trip's step. Empty if they do not.
SmallVector<LoadInst*> loads_of_trip(LoadInst& first, int64_t step, const Shapes& shapes) {
  const int64_t bytes = first.getType()->getScalarSizeInBits() / 8;
  SmallVector<LoadInst*> loads{&first};
  const auto covered = [&] { return bytes * static_cast<int64_t>(loads.size()); };
  for (Instruction* later = first.getNextNode(); later != nullptr && covered() < step; later = later->getNextNode()) {
    auto* load = dyn_cast<LoadInst>(later);
    if (load != nullptr && load->getType() == first.getType() &&
        shapes.distance(first.getPointerOperand(), load->getPointerOperand()) == covered()) {
      loads.push_back(load);
    }
  }
  return covered() == step ? loads : SmallVector<LoadInst*>();
}

struct Candidate {
  SmallVector<LoadInst*> loads;
  BasicBlock* preheader;
  const CastInst* extension;
};

Value* is_about_to_wrap(IRBuilder<>& builder, const CastInst* extension) {
  if (extension == nullptr) return builder.getFalse();
  Value* index = extension->getOperand(0);
  const unsigned bits = index->getType()->getIntegerBitWidth();
  const bool is_signed = isa<SExtInst>(extension);
  const APInt last = (is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)) - read_ahead_bytes / 4;
  return builder.CreateICmp(is_signed ? ICmpInst::ICMP_SGT : ICmpInst::ICMP_UGT, index, builder.getInt(last));
}

void read_ahead(LoadInst& load, const CastInst* extension, uint64_t buffer_offset, AllocaInst* next, AllocaInst* end) {
  Function& thread = *load.getFunction();
  IRBuilder<> builder(&load);
  Type* word = builder.getInt64Ty();
  Value* lanes = builder.CreateZExt(thread.getArg(lane_count), word);
  Value* buffer =
      builder.CreatePtrAdd(thread.getArg(private_memory), builder.CreateMul(lanes, builder.getInt64(buffer_offset)));
  Value* is_empty = builder.CreateICmpEQ(builder.CreateLoad(word, next), builder.CreateLoad(word, end));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_empty, load.getIterator(), false));
  auto* type = FunctionType::get(
      word, {builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty(), builder.getInt1Ty()}, false);
  Value* count =
      builder.CreateCall(declare(*thread.getParent(), Primitive::read_ahead, type),
                         {load.getPointerOperand(), buffer, builder.getInt32(load.getType()->getScalarSizeInBits() / 8),
                          is_about_to_wrap(builder, extension)});
  builder.CreateStore(count, end);
  builder.CreateStore(builder.getInt64(0), next);

  builder.SetInsertPoint(&load);
  Value* place = builder.CreateLoad(word, next);
  builder.CreateStore(builder.CreateAdd(place, builder.getInt64(1)), next);
  Value* element =
      builder.CreateAdd(builder.CreateMul(place, lanes), builder.CreateZExt(thread.getArg(lane_index), word));
  load.setOperand(0, builder.CreateGEP(load.getType(), buffer, element));
}

}  // namespace

uint64_t read_rows_ahead(Function& thread, uint64_t private_bytes) {
  // It may read past the end of an array, though never into another page.
  if (thread.hasFnAttribute(Attribute::SanitizeAddress)) return private_bytes;
  SmallVector<Candidate> walks;
  {
    const Structure structure(thread);
    const Shapes shapes(structure, {32, 1, Fit::padded});
    SmallPtrSet<const LoadInst*, 8> taken;
    for (LoadInst* load : instructions_of<LoadInst>(thread)) {
      const Loop* loop = structure.loops().getLoopFor(load->getParent());
      if (loop == nullptr || shapes.most_trips(*loop) < shortest_row || !may_walk_a_row(*load, *loop, shapes)) continue;
      Walk walk(*loop);
      const std::optional<int64_t> step = walk.step_of(load->getPointerOperand());
      const SmallVector<LoadInst*> loads = loads_of_trip(*load, step.value_or(0), shapes);
      const auto is_taken = [&](const LoadInst* each) { return taken.contains(each); };
      if (loads.empty() || any_of(loads, is_taken) || (loads.size() > 1 && walk.extension != nullptr)) continue;
      taken.insert(loads.begin(), loads.end());
      walks.push_back({loads, loop->getLoopPreheader(), walk.extension});
    }
  }
  IRBuilder<> builder(&thread.getEntryBlock().front());
  SmallVector<AllocaInst*> counters;
  for (const Candidate& walk : walks) {
    for (int i = 0; i < 2; ++i) {
      AllocaInst* counter = counters.emplace_back(builder.CreateAlloca(builder.getInt64Ty()));
      IRBuilder<>(walk.preheader->getTerminator()).CreateStore(builder.getInt64(0), counter);
    }
  }
  for (const auto& [index, walk] : enumerate(walks)) {
    for (LoadInst* load : walk.loads)
      read_ahead(*load, walk.extension, private_bytes, counters[2 * index], counters[2 * index + 1]);
    private_bytes += read_ahead_bytes;
  }
  if (!walks.empty()) simplify(thread);
  canonicalise_flow(thread);
  return private_bytes;
}

}  // namespace lockstep::detail::simd

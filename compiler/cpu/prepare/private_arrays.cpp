// Gives each lane its own copy of the variables that stay in memory.
#include <numeric>

#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

// The instructions that read or write a variable, if nothing else sees its address.
std::optional<SmallVector<Instruction*>> accesses_to(AllocaInst& variable) {
  SetVector<Instruction*> pointers, accesses;
  pointers.insert(&variable);
  for (size_t i = 0; i < pointers.size(); ++i) {
    for (User* user : pointers[i]->users()) {
      auto* instruction = cast<Instruction>(user);
      const auto* store = dyn_cast<StoreInst>(instruction);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(instruction)) {
        SmallVector<const Value*> objects;
        getUnderlyingObjects(instruction, objects, nullptr, 0);
        if (objects.size() != 1) return std::nullopt;
        pointers.insert(instruction);
      } else if (isa<LoadInst, MemIntrinsic>(instruction) ||
                 (store != nullptr && store->getValueOperand() != pointers[i])) {
        accesses.insert(instruction);
      } else if (!isa<ICmpInst>(instruction)) {
        return std::nullopt;
      }
    }
  }
  return SmallVector<Instruction*>(accesses.begin(), accesses.end());
}

// The largest piece that no access divides, or zero if the variable cannot be interleaved.
uint64_t element_bytes(ArrayRef<Instruction*> accesses, const DataLayout& layout) {
  uint64_t unit = 8;
  for (Instruction* access : accesses) {
    if (const auto* call = dyn_cast<MemIntrinsic>(access)) {
      const uint64_t word = copy_word_bytes(*call);
      if (word == 0) return 0;
      unit = std::gcd(unit, word);
      continue;
    }
    Type* type = getLoadStoreType(access);
    if (type->isAggregateType() || type->isVectorTy() || !layout.typeSizeEqualsStoreSize(type)) return 0;
    unit =
        std::gcd(std::gcd(unit, layout.getTypeStoreSize(type).getFixedValue()), getLoadStoreAlignment(access).value());
  }
  return unit;
}

// The byte at `offset` of a lane's variable lies at offset * lanes + lane * unit, for offsets that are whole units.
void interleave(Instruction& access, Value* base, uint64_t unit) {
  Function& thread = *access.getFunction();
  IRBuilder<> builder(&access);
  Type* word = builder.getInt64Ty();
  Value* offset = builder.CreateSub(builder.CreatePtrToInt(getLoadStorePointerOperand(&access), word),
                                    builder.CreatePtrToInt(base, word));
  const auto address_of = [&](uint64_t piece) {
    Value* element = builder.CreateMul(builder.CreateAdd(offset, builder.getInt64(piece * unit)),
                                       builder.CreateZExt(thread.getArg(lane_count), word));
    return builder.CreateGEP(builder.getIntNTy(unit * 8), builder.CreatePtrAdd(base, element),
                             builder.CreateZExt(thread.getArg(lane_index), word));
  };

  Type* type = getLoadStoreType(&access);
  const uint64_t pieces = data_layout(thread).getTypeStoreSize(type) / unit;
  Type* piece_type = pieces == 1 ? type : builder.getIntNTy(unit * 8);
  Type* whole_type = pieces == 1 ? type : builder.getIntNTy(pieces * unit * 8);
  auto* store = dyn_cast<StoreInst>(&access);
  Value* whole = store != nullptr ? builder.CreateBitOrPointerCast(store->getValueOperand(), whole_type) : nullptr;
  for (uint64_t piece = 0; piece < pieces; ++piece) {
    if (store != nullptr) {
      Value* part = piece == 0 ? whole : builder.CreateLShr(whole, piece * unit * 8);
      builder.CreateAlignedStore(builder.CreateTrunc(part, piece_type), address_of(piece), Align(unit));
    } else {
      // Frozen, because a piece that was never written must not spoil the others.
      Value* part = builder.CreateAlignedLoad(piece_type, address_of(piece), Align(unit));
      if (pieces > 1) part = builder.CreateZExt(builder.CreateFreeze(part), whole_type);
      whole = piece == 0 ? part : builder.CreateOr(whole, builder.CreateShl(part, piece * unit * 8));
    }
  }
  if (store == nullptr) access.replaceAllUsesWith(builder.CreateBitOrPointerCast(whole, type));
  access.eraseFromParent();
}

// The one instruction that writes the variable, if it is a copy of the whole from the kernel's arguments.
MemCpyInst* only_filled_from_arguments(AllocaInst& variable) {
  const auto accesses = accesses_to(variable);
  if (!accesses) return nullptr;
  MemCpyInst* filling = nullptr;
  for (Instruction* access : *accesses) {
    auto* copy = dyn_cast<MemCpyInst>(access);
    if (isa<LoadInst>(access) || (copy != nullptr && getUnderlyingObject(copy->getRawDest(), 0) != &variable &&
                                  isa<AllocaInst, Argument>(getUnderlyingObject(copy->getRawDest(), 0)))) {
      continue;
    }
    if (copy == nullptr || filling != nullptr || copy->getRawDest() != &variable) return nullptr;
    filling = copy;
  }
  return filling;
}

}  // namespace

void forward_argument_copies(Function& thread) {
  for (bool changed = true; changed;) {
    changed = false;
    for (AllocaInst* variable : instructions_of<AllocaInst>(thread)) {
      MemCpyInst* copy = only_filled_from_arguments(*variable);
      if (copy == nullptr) continue;
      int64_t offset = 0;
      Value* source = GetPointerBaseWithConstantOffset(copy->getRawSource(), offset, data_layout(thread));
      if (!is_input(source, packed_arguments)) continue;
      copy->eraseFromParent();
      IRBuilder<> builder(&thread.getEntryBlock().front());
      variable->replaceAllUsesWith(builder.CreatePtrAdd(source, builder.getInt64(offset)));
      variable->eraseFromParent();
      changed = true;
    }
  }
}

uint64_t place_private_arrays(Function& thread) {
  const DataLayout& layout = data_layout(thread);
  uint64_t size = 0;
  for (AllocaInst* variable : instructions_of<AllocaInst>(thread)) {
    const auto accesses = accesses_to(*variable);
    const uint64_t unit = accesses ? element_bytes(*accesses, layout) : 0;
    const Align alignment = std::max(variable->getAlign(), Align(8));
    const uint64_t bytes = alignTo(variable->getAllocationSize(layout).value_or(TypeSize::getZero()), alignment);
    size = alignTo(size, alignment);

    IRBuilder<> builder(&thread.getEntryBlock().front());
    const auto times = [&](unsigned input, uint64_t factor) {
      return builder.CreateMul(builder.CreateZExt(thread.getArg(input), builder.getInt64Ty()),
                               builder.getInt64(factor));
    };
    Value* base = builder.CreatePtrAdd(thread.getArg(private_memory), times(lane_count, size));
    if (accesses && unit != 0) {
      for (Instruction* access : *accesses) {
        if (auto* call = dyn_cast<MemIntrinsic>(access)) expand_copy(*call, unit);
      }
      for (Instruction* access : accesses_to(*variable).value_or(SmallVector<Instruction*>())) {
        interleave(*access, base, unit);
      }
    } else {
      base = builder.CreatePtrAdd(base, times(lane_index, bytes));
    }
    variable->replaceAllUsesWith(base);
    variable->eraseFromParent();
    size += bytes;
  }
  return size;
}

}  // namespace lockstep::detail::simd

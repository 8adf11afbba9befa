#include "addresses.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <numeric>

namespace lockstep::detail::simd {
namespace {

struct Term {
  const Value* index;
  uint64_t scale;
};

const Value* before_extension(const Value* index) {
  const bool extends = isa<SExtInst, ZExtInst>(index) && cast<CastInst>(index)->getSrcTy()->isIntegerTy(32);
  return extends ? cast<CastInst>(index)->getOperand(0) : index;
}

}  // namespace

Addresses::Addresses(Widener& widener, const Value* pointer) {
  Builder& builder = widener.builder;
  const DataLayout& layout = data_layout(builder.function());
  SmallVector<Term> terms;
  Value* offset = builder.getInt64(0);
  const Value* root = pointer;
  for (; isa<GetElementPtrInst>(root) && !widener.shapes[root].is_uniform(); root = cast<User>(root)->getOperand(0)) {
    for (auto step = gep_type_begin(cast<User>(root)); step != gep_type_end(cast<User>(root)); ++step) {
      const Value* operand = step.getOperand();
      if (StructType* record = step.getStructTypeOrNull()) {
        const unsigned field = cast<ConstantInt>(operand)->getZExtValue();
        offset = builder.CreateAdd(offset, builder.getInt64(layout.getStructLayout(record)->getElementOffset(field)));
      } else if (const uint64_t size = step.getSequentialElementStride(layout); !widener.shapes[operand].is_uniform()) {
        if (size != 0) terms.push_back({operand, size});
      } else {
        Value* count = builder.CreateSExtOrTrunc(widener.base(operand), builder.getInt64Ty());
        offset = builder.CreateAdd(offset, builder.CreateMul(count, builder.getInt64(size)));
      }
    }
  }
  if (!widener.shapes[root].is_uniform() || terms.empty()) {
    index = widener.vector(pointer);
    return;
  }
  base = builder.CreatePtrAdd(widener.base(root), offset);
  scale = 0;
  for (const Term& term : terms) scale = std::gcd(scale, term.scale);

  const Value* only = terms.size() == 1 ? terms.front().index : nullptr;
  if (const Value* memory = getUnderlyingObject(pointer, 0); is_local(pointer) && isa<Argument>(memory)) {
    // The terms may wrap, and be far from the base, but from the start of the memory their true sum is small.
    scale = std::gcd(scale, uint64_t{8});
    Type* words = builder.widen(builder.getInt32Ty());
    Value* start = widener.base(memory);
    Value* distance = builder.CreatePtrDiff(builder.getInt8Ty(), base, start);
    base = builder.CreatePtrAdd(start, builder.CreateAnd(distance, scale - 1));
    index = builder.splat(builder.CreateTrunc(builder.CreateLShr(distance, Log2_64(scale)), builder.getInt32Ty()));
    for (const Term& term : terms) {
      Value* count = builder.CreateSExtOrTrunc(widener.vector(before_extension(term.index)), words);
      index = builder.CreateAdd(builder.CreateMul(count, ConstantInt::get(words, term.scale / scale)), index);
    }
  } else if (only != nullptr && before_extension(only) != only) {
    index = widener.vector(before_extension(only));
    if (isa<SExtInst>(only) || widener.shapes.is_non_negative(before_extension(only))) return;
    // An unsigned index is a signed one from the middle of its range.
    index = builder.CreateXor(index, uint64_t{1} << 31);
    base = builder.CreatePtrAdd(base, builder.getInt64(scale << 31));
  } else {
    Type* longs = builder.widen(builder.getInt64Ty());
    index = Constant::getNullValue(longs);
    for (const Term& term : terms) {
      Value* count = builder.CreateSExtOrTrunc(widener.vector(term.index), longs);
      index = builder.CreateAdd(builder.CreateMul(count, ConstantInt::get(longs, term.scale / scale)), index);
    }
  }
}

Value* Addresses::at(Builder& builder, Value* some_index) const {
  if (base == nullptr) return some_index;
  Type* longs = some_index->getType()->getWithNewBitWidth(64);
  return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), scale), base, builder.CreateSExt(some_index, longs));
}

}  // namespace lockstep::detail::simd

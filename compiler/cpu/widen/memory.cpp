// Loads and stores: whole rows where the lanes' addresses allow it, and otherwise gathers, scatters or a loop.
#include <llvm/Analysis/VectorUtils.h>

#include "../analyse/strides.hpp"
#include "addresses.hpp"

namespace lockstep::detail::simd {
namespace {

// Up to this many elements apart, it pays to move everything between them too.
constexpr int64_t widest_spacing = 4;

bool fits_in_vector(Type* type) {
  return type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(8) ||
         type->isIntegerTy(16) || type->isIntegerTy(32) || type->isIntegerTy(64);
}

// Each function gives the loaded vector, or null for a store.
class Access {
 public:
  Access(Widener& widener, const Instruction& instruction)
      : widener_(widener),
        builder_(widener.builder),
        instruction_(instruction),
        pointer_(getLoadStorePointerOperand(&instruction)),
        type_(getLoadStoreType(const_cast<Instruction*>(&instruction))),
        // An active lane may be better aligned than its row, and a piece of the row less well.
        alignment_(commonAlignment(getLoadStoreAlignment(const_cast<Instruction*>(&instruction)),
                                   data_layout(builder_.function()).getTypeStoreSize(type_))),
        bytes_(data_layout(builder_.function()).getTypeStoreSize(type_)),
        row_lanes_(builder_.layout.row_lanes),
        is_local_(is_local(pointer_)),
        stored_(isa<StoreInst>(instruction) ? widener.vector(instruction.getOperand(0)) : nullptr) {}

  Value* run() {
    // Another worker's write must not be missed because the access was moved out of a loop.
    if (instruction_.isVolatile() && !is_local_)
      builder_.CreateFence(AtomicOrdering::AcquireRelease, SyncScope::SingleThread);
    const Shape shape = widener_.shapes[pointer_];
    if (shape.varying) return scattered_or_contiguous();
    const auto regular = [&] { return strided(widener_.bases(pointer_), shape.stride, widener_.mask); };
    if (!shape.guarded) return regular();
    return builder_.choose(
        widener_.guard(pointer_), regular, [&] { return scattered(Addresses(widener_, pointer_)); }, Odds::likely);
  }

 private:
  void note_irregular() {
    widener_.report.note(instruction_, stored_ != nullptr ? "a store scatters" : "a load gathers");
  }

  Value* scattered(const Addresses& addresses) {
    const Mask mask = widener_.mask;
    if (stored_ == nullptr && builder_.target.has_gather(bytes_)) {
      Type* vector = builder_.widen(type_);
      return builder_.CreateMaskedGather(vector, addresses.at(builder_, addresses.index), alignment_, mask.lanes,
                                         Constant::getNullValue(vector));
    }
    if (stored_ != nullptr && builder_.target.has_scatter(bytes_)) {
      builder_.CreateMaskedScatter(stored_, addresses.at(builder_, addresses.index), alignment_, mask.lanes);
      return nullptr;
    }
    SmallVector<Builder::Column> columns{addresses.column()};
    if (stored_ != nullptr) columns.push_back({stored_, type_});
    return builder_.for_each_lane(mask, columns, instruction_.getType(), [&](ArrayRef<Value*> elements) -> Value* {
      Value* address = addresses.at(builder_, elements[0]);
      if (stored_ != nullptr) return builder_.CreateAlignedStore(elements[1], address, alignment_);
      return builder_.CreateAlignedLoad(type_, address, alignment_);
    });
  }

  // Comparing the indices costs a tenth of a gather.
  Value* scattered_or_contiguous() {
    const Addresses addresses(widener_, pointer_);
    const Mask mask = widener_.mask;
    const unsigned rows = builder_.layout.rows;
    if (bytes_ % addresses.scale != 0 || (!mask.full && rows > 1) || !may_be_contiguous(widener_.shapes, pointer_)) {
      note_irregular();
      return scattered(addresses);
    }
    widener_.report.note(instruction_, Twine(stored_ != nullptr ? "a store scatters" : "a load gathers") +
                                           " unless its lanes turn out to be neighbours");
    Value* index = addresses.base != nullptr
                       ? addresses.index
                       : builder_.CreatePtrToInt(addresses.index, builder_.widen(builder_.getInt64Ty()));
    Type* number = index->getType()->getScalarType();
    const int64_t step = bytes_ / addresses.scale;
    Value* starts = builder_.CreateFreeze(builder_.CreateSub(index, builder_.steps(number, step)));
    Value* highest_start = builder_.getInt(APInt::getSignedMaxValue(number->getIntegerBitWidth()) - step * row_lanes_);
    SmallVector<Value*> bases, expected;
    Value* contiguous = builder_.getTrue();
    for (unsigned row = 0; row < rows; ++row) {
      Value* start = builder_.CreateExtractElement(
          starts, mask.full ? builder_.getInt32(row * row_lanes_) : builder_.first_lane(mask.lanes));
      contiguous = builder_.CreateAnd(builder_.CreateICmpSLE(start, highest_start), contiguous);
      expected.push_back(builder_.CreateVectorSplat(row_lanes_, start));
      bases.push_back(addresses.base != nullptr ? addresses.at(builder_, start)
                                                : builder_.CreateIntToPtr(start, builder_.getPtrTy()));
    }
    Value* astray = builder_.restrict(mask.lanes, builder_.CreateICmpNE(starts, builder_.concatenate(expected)));
    contiguous = builder_.CreateAnd(contiguous, builder_.CreateNot(builder_.any(astray)));
    return builder_.choose(
        contiguous, [&] { return strided(bases, bytes_, mask); }, [&] { return scattered(addresses); });
  }

  template <class PerRow>
  Value* each_row(ArrayRef<Value*> bases, Mask mask, PerRow per_row) {
    SmallVector<Value*> loaded;
    for (const auto& [row, base] : enumerate(bases)) {
      loaded.push_back(per_row(base, Mask{builder_.row_of(mask.lanes, row), mask.full},
                               stored_ != nullptr ? builder_.row_of(stored_, row) : nullptr));
    }
    return stored_ != nullptr ? nullptr : builder_.concatenate(loaded);
  }

  Value* strided(ArrayRef<Value*> bases, int64_t stride, Mask mask) {
    const int64_t spacing = stride % bytes_ == 0 ? stride / bytes_ : INT32_MAX;
    const auto rows = [&](auto member) {
      return each_row(bases, mask, [&](Value* base, Mask row_mask, Value* value) {
        return (this->*member)(base, stride, row_mask, value);
      });
    };
    const auto irregular = [&] { return scattered(Addresses(widener_, pointer_)); };
    if (spacing == 0) return rows(&Access::one_element);

    const bool is_dense = spacing == 1 || spacing == -1;
    const bool is_close = is_dense || (spacing > 1 && spacing <= widest_spacing);
    const bool may_touch_all = is_local_ && !(stored_ != nullptr && is_dense && bytes_ * row_lanes_ >= 16 &&
                                              builder_.target.has_fast_masked_store());
    if (is_close && (may_touch_all || (mask.full && (is_dense || stored_ == nullptr))))
      return rows(&Access::whole_span);
    if (!is_dense) {
      note_irregular();
      return mask.full && stored_ == nullptr ? rows(&Access::separate_loads) : irregular();
    }
    // LLVM 19 pads a shorter row to 16 bytes, and may leave stray bits in the mask's padding.
    const bool has_masks = builder_.target.has_masked_access(bytes_) && bytes_ * row_lanes_ >= 16;
    if (has_masks && (stored_ == nullptr || builder_.target.has_fast_masked_store())) return rows(&Access::masked_span);
    return builder_.choose(
        builder_.all(mask.lanes), [&] { return strided(bases, stride, builder_.full_mask()); },
        [&] { return has_masks ? rows(&Access::masked_span) : irregular(); });
  }

  // A row with no active lane may have any base.
  Value* safe_base(Value* base, Mask mask) {
    if (mask.full || builder_.layout.rows == 1) return base;
    return builder_.CreateSelect(builder_.any(mask.lanes), base, widener_.spare_memory());
  }

  Value* one_element(Value* base, int64_t, Mask mask, Value* value) {
    if (value == nullptr) {
      return builder_.CreateVectorSplat(row_lanes_,
                                        builder_.CreateAlignedLoad(type_, safe_base(base, mask), alignment_));
    }
    builder_.when(builder_.any(mask.lanes), [&] {
      builder_.CreateAlignedStore(builder_.CreateExtractElement(value, builder_.last_lane(mask.lanes)), base,
                                  alignment_);
    });
    return nullptr;
  }

  Value* separate_loads(Value* base, int64_t stride, Mask, Value*) {
    Value* row = PoisonValue::get(FixedVectorType::get(type_, row_lanes_));
    for (unsigned lane = 0; lane < row_lanes_; ++lane) {
      Value* address = builder_.CreatePtrAdd(base, builder_.getInt64(lane * stride));
      row = builder_.CreateInsertElement(row, builder_.CreateAlignedLoad(type_, address, alignment_), lane);
    }
    return row;
  }

  Value* lowest_address(Value* base, int64_t stride) {
    return stride > 0 ? base : builder_.CreatePtrAdd(base, builder_.getInt64(stride * (row_lanes_ - 1)));
  }
  Value* in_memory_order(Value* row, int64_t stride) { return stride > 0 ? row : builder_.CreateVectorReverse(row); }

  Value* masked_span(Value* base, int64_t stride, Mask mask, Value* value) {
    Value* address = lowest_address(base, stride);
    Value* lanes = in_memory_order(mask.lanes, stride);
    if (value != nullptr) {
      builder_.CreateMaskedStore(in_memory_order(value, stride), address, alignment_, lanes);
      return nullptr;
    }
    Type* row = FixedVectorType::get(type_, row_lanes_);
    return in_memory_order(builder_.CreateMaskedLoad(row, address, alignment_, lanes, Constant::getNullValue(row)),
                           stride);
  }

  // Reads, and for a store writes back, everything from the row's first element to its last.
  Value* whole_span(Value* base, int64_t stride, Mask mask, Value* value) {
    const unsigned spacing = std::abs(stride) / bytes_;
    Value* address = lowest_address(safe_base(base, mask), stride);
    if (value == nullptr && spacing > 1) return spaced_load(address, spacing);
    Type* span = FixedVectorType::get(type_, row_lanes_ * spacing);
    if (value == nullptr) return in_memory_order(builder_.CreateAlignedLoad(span, address, alignment_), stride);

    value = in_memory_order(value, stride);
    if (spacing > 1 || !mask.full) {
      SmallVector<int> spread(row_lanes_ * spacing, row_lanes_);
      for (unsigned lane = 0; lane < row_lanes_; ++lane) spread[lane * spacing] = lane;
      const auto spaced = [&](Value* row) {
        return builder_.CreateShuffleVector(row, Constant::getNullValue(row->getType()), spread);
      };
      Value* lanes = spaced(in_memory_order(mask.lanes, stride));
      value = spaced(value);
      // Frozen, because what was never written would otherwise let the blend become a store to the idle lanes.
      value = builder_.CreateSelect(lanes, value,
                                    builder_.CreateFreeze(builder_.CreateAlignedLoad(span, address, alignment_)));
    }
    builder_.CreateAlignedStore(value, address, alignment_);
    return nullptr;
  }

  // The last piece is moved back, so that it ends with the last lane's element.
  Value* spaced_load(Value* address, unsigned spacing) {
    const unsigned count = std::min<unsigned>(
        row_lanes_, std::max<unsigned>(builder_.target.vector_bytes() / bytes_, spacing + spacing % 2));
    const unsigned last_piece = row_lanes_ * spacing - count;
    SmallVector<Value*> pieces;
    for (unsigned first = 0; first <= last_piece; first += count) {
      Value* start = builder_.CreateConstGEP1_64(type_, address, first == last_piece ? first - (spacing - 1) : first);
      pieces.push_back(builder_.CreateAlignedLoad(FixedVectorType::get(type_, count), start, alignment_));
    }
    SmallVector<int, 16> order = createStrideMask(0, spacing, row_lanes_);
    for (int& element : order) element += static_cast<unsigned>(element) >= last_piece ? spacing - 1 : 0;
    return builder_.CreateShuffleVector(builder_.concatenate(pieces), order);
  }

  Widener& widener_;
  Builder& builder_;
  const Instruction& instruction_;
  const Value* pointer_;
  Type* type_;
  Align alignment_;
  int64_t bytes_;
  unsigned row_lanes_;
  bool is_local_;
  Value* stored_;
};

}  // namespace

void widen_load(Widener& widener, const LoadInst& load) {
  Builder& builder = widener.builder;
  const Shape shape = widener.shapes[&load];
  if (shape.varying) {
    const bool has_vector_form = fits_in_vector(load.getType()) && !load.isAtomic();
    return widener.define(&load, has_vector_form ? Access(widener, load).run() : widener.lane_by_lane(load));
  }
  SmallVector<Value*, 4> rows = widener.parts(load.getPointerOperand(), shape);
  for (const auto& [row, value] : enumerate(rows)) {
    Value* address = value;
    if (shape.per_row && !widener.mask.full) {
      address =
          builder.CreateSelect(builder.any(builder.row_of(widener.mask.lanes, row)), address, widener.spare_memory());
    }
    value = widener.copy(load, address);
  }
  widener.define(&load, rows);
}

void widen_store(Widener& widener, const StoreInst& store) {
  const Value* value = store.getValueOperand();
  const Value* pointer = store.getPointerOperand();
  if (widener.shapes[pointer].is_uniform() && widener.shapes[value].is_uniform()) {
    widener.copy(store, {widener.base(value), widener.base(pointer)});
  } else if (fits_in_vector(value->getType()) && !store.isAtomic()) {
    Access(widener, store).run();
  } else {
    widener.lane_by_lane(store);
  }
}

// Neighbouring lanes that copy or clear neighbouring structs do it as one.
void widen_copy(Widener& widener, const MemIntrinsic& call) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  const auto in_turn = [&](const Value* pointer) {
    return !widener.shapes[pointer].varying && widener.shapes[pointer].stride == length->getSExtValue();
  };
  const Value* source = call.getArgOperand(1);
  if (length == nullptr || !widener.mask.full || !in_turn(call.getRawDest()) ||
      !(isa<MemSetInst>(call) ? widener.shapes[source].is_uniform() : in_turn(source))) {
    widener.lane_by_lane(call);
    return;
  }
  Builder& builder = widener.builder;
  const auto by_rows = [&] {
    Value* bytes = builder.getInt64(length->getZExtValue() * builder.layout.row_lanes);
    for (unsigned row = 0; row < builder.layout.rows; ++row) {
      Value* to = widener.base(call.getRawDest(), row);
      if (isa<MemSetInst>(call)) {
        builder.CreateMemSet(to, widener.base(source), bytes, call.getDestAlign());
      } else {
        builder.CreateMemMove(to, call.getDestAlign(), widener.base(source, row), Align(1), bytes);
      }
    }
  };
  builder.when(
      builder.CreateAnd(widener.guard(call.getRawDest()), widener.guard(source)), by_rows,
      [&] { widener.lane_by_lane(call); }, Odds::likely);
}

}  // namespace lockstep::detail::simd

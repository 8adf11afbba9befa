// Moves a piece of each lane's own elements at once, and transposes the pieces in registers.
#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

// Interleaves the low or the high halves of each piece of two vectors, as one instruction does.
Value* interleave(Builder& builder, Value* a, Value* b, unsigned per_piece, bool high) {
  const unsigned count = cast<FixedVectorType>(a->getType())->getNumElements();
  SmallVector<int> order;
  for (unsigned i = 0; i < count; ++i)
    order.push_back(i / per_piece * per_piece + (high ? per_piece / 2 : 0) + i % per_piece / 2 + i % 2 * count);
  return builder.CreateShuffleVector(a, b, order);
}

// Of the squares that lie side by side in the vectors, one piece wide. There is a vector for each element of a piece.
SmallVector<Value*> transpose(Builder& builder, SmallVector<Value*> vectors) {
  const unsigned per_piece = vectors.size();
  for (unsigned round = 1; round < per_piece; round *= 2) {
    SmallVector<Value*> mixed;
    for (unsigned i = 0; i < per_piece; ++i)
      mixed.push_back(interleave(builder, vectors[i / 2], vectors[i / 2 + per_piece / 2], per_piece, i % 2 != 0));
    vectors = mixed;
  }
  return vectors;
}

void store_pieces(Builder& builder, ArrayRef<Value*> vectors, ArrayRef<Value*> addresses) {
  const unsigned per_piece = vectors.size();
  const SmallVector<Value*> transposed = transpose(builder, SmallVector<Value*>(vectors));
  for (const auto& [lane, address] : enumerate(addresses)) {
    Value* piece = builder.slice(transposed[lane % per_piece], lane / per_piece * per_piece, per_piece);
    builder.CreateAlignedStore(piece, address, Align(1));
  }
}

}  // namespace

SmallVector<Value*> load_pieces(Builder& builder, Type* element, ArrayRef<Value*> addresses) {
  const unsigned per_piece = 8 * piece_bytes / element->getScalarSizeInBits();
  SmallVector<Value*> vectors;
  for (unsigned first = 0; first < per_piece; ++first) {
    SmallVector<Value*> pieces;
    for (unsigned lane = first; lane < addresses.size(); lane += per_piece)
      pieces.push_back(builder.CreateAlignedLoad(FixedVectorType::get(element, per_piece), addresses[lane], Align(1)));
    vectors.push_back(builder.concatenate(pieces));
  }
  return transpose(builder, vectors);
}

void widen_run(Widener& widener, const Run& run) {
  Builder& builder = widener.builder;
  const auto type_of = [](const Instruction* access) { return getLoadStoreType(const_cast<Instruction*>(access)); };
  const int64_t bytes = data_layout(builder.function()).getTypeStoreSize(type_of(run.place));
  const unsigned per_piece = piece_bytes / bytes, count = run.accesses.size(), row_lanes = builder.layout.row_lanes;
  const unsigned together = std::min<unsigned>(builder.lanes(), builder.target.vector_bytes() / bytes);
  Type* element = builder.getIntNTy(8 * bytes);
  const Value* pointer = getLoadStorePointerOperand(run.place);
  const int64_t known = find(run.accesses, run.place) - run.accesses.begin();

  for (unsigned next = 0; next < count; next += per_piece) {
    // The last piece is moved back, so that it ends with the run.
    const unsigned first = std::min(next, count - per_piece);
    const ArrayRef<const Instruction*> accesses = ArrayRef(run.accesses).slice(first, per_piece);
    SmallVector<SmallVector<Value*>> loaded(per_piece);
    for (unsigned lane = 0; lane < builder.lanes(); lane += together) {
      SmallVector<Value*> addresses, stored;
      for (const unsigned each : seq(lane, lane + together)) {
        const int64_t offset = (first - known) * bytes + each % row_lanes * widener.shapes[pointer].stride;
        addresses.push_back(builder.CreatePtrAdd(widener.base(pointer, each / row_lanes), builder.getInt64(offset)));
      }
      if (isa<LoadInst>(run.place)) {
        for (const auto& [parts, part] : zip(loaded, load_pieces(builder, element, addresses))) parts.push_back(part);
        continue;
      }
      for (const Instruction* store : accesses) {
        Value* all = builder.CreateBitOrPointerCast(widener.vector(store->getOperand(0)), builder.widen(element));
        stored.push_back(builder.slice(all, lane, together));
      }
      store_pieces(builder, stored, addresses);
    }
    if (isa<StoreInst>(run.place)) continue;
    for (const auto& [load, parts] : zip(accesses, loaded))
      widener.define(load, builder.CreateBitOrPointerCast(builder.concatenate(parts), builder.widen(load->getType())));
  }
}

}  // namespace lockstep::detail::simd

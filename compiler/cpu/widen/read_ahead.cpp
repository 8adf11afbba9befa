// Fills the buffer of prepare/row_walks.cpp: loads 16 bytes at a time from each lane's row, and transposes them.
#include "addresses.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr uint64_t smallest_page = 4096;

// `rows` has the address of each lane's row, for as many lanes as fill a register.
void transpose_piece(Builder& builder, Type* element, SmallVector<Value*> rows, Value* offset, Value* destination) {
  for (Value*& row : rows) row = builder.CreatePtrAdd(row, offset);
  for (const auto& [step, vector] : enumerate(load_pieces(builder, element, rows))) {
    builder.CreateAlignedStore(vector, builder.CreateConstGEP1_64(element, destination, step * builder.lanes()),
                               Align(element->getScalarSizeInBits() / 8));
  }
}

}  // namespace

Value* widen_read_ahead(Widener& widener, const CallInst& call) {
  Builder& builder = widener.builder;
  const unsigned bytes = cast<ConstantInt>(call.getArgOperand(2))->getZExtValue();
  Type* element = bytes == 4 ? builder.getFloatTy() : builder.getDoubleTy();
  Value* buffer = widener.base(call.getArgOperand(1));
  const Addresses addresses(widener, call.getArgOperand(0));
  Value* rows =
      builder.blend(widener.mask.lanes, addresses.at(builder, addresses.index), builder.splat(widener.spare_memory()));
  AllocaInst* table = builder.stack_slot(rows->getType());
  builder.CreateAlignedStore(rows, table, table->getAlign());
  const auto row_of = [&](Value* lane) {
    return builder.CreateLoad(builder.getPtrTy(), builder.CreateGEP(builder.getPtrTy(), table, lane));
  };

  // A row may end anywhere, but its page can be read to the end.
  Value* in_page =
      builder.CreateAnd(builder.CreatePtrToInt(rows, builder.widen(builder.getInt32Ty())), smallest_page - 1);
  Value* room = builder.CreateSub(builder.getInt32(smallest_page), builder.CreateIntMaxReduce(in_page));
  room = builder.CreateBinaryIntrinsic(Intrinsic::umin, room, builder.getInt32(read_ahead_bytes));
  Value* length = builder.CreateZExt(builder.CreateAnd(room, ~(piece_bytes - 1)), builder.getInt64Ty());

  const auto one_each = [&] {
    builder.count_up(builder.getInt64(builder.lanes()), 1, [&](Value* lane) {
      builder.CreateStore(builder.CreateLoad(element, row_of(lane)), builder.CreateGEP(element, buffer, lane));
    });
    return builder.getInt64(1);
  };
  const auto pieces = [&] {
    const unsigned together = std::min(builder.lanes(), std::min(builder.target.vector_bytes(), 32U) / bytes);
    builder.count_up(builder.getInt64(builder.lanes()), together, [&](Value* first) {
      SmallVector<Value*> group;
      for (unsigned lane = 0; lane < together; ++lane)
        group.push_back(row_of(builder.CreateAdd(first, builder.getInt64(lane))));
      builder.count_up(length, piece_bytes, [&](Value* offset) {
        Value* step = builder.CreatePtrAdd(buffer, builder.CreateMul(offset, builder.getInt64(builder.lanes())));
        transpose_piece(builder, element, group, offset, builder.CreateGEP(element, step, first));
      });
    });
    return builder.CreateUDiv(length, builder.getInt64(bytes));
  };
  widener.report.note(call, "a load reads ahead along each thread's row");
  Value* may_wrap = builder.any(builder.restrict(widener.mask.lanes, widener.vector(call.getArgOperand(3))));
  return builder.choose(builder.CreateOr(builder.CreateIsNull(length), may_wrap), one_each, pieces, Odds::unlikely);
}

}  // namespace lockstep::detail::simd

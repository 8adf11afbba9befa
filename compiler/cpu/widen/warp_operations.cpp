// Votes and shuffles, for a vector that is one warp.
#include <llvm/IR/IntrinsicsX86.h>

#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

// LLVM has no portable permutation by a variable. It turns x86's into plain shuffles once the sources prove constant.
Value* permute(Builder& builder, Value* words, Value* sources) {
  const unsigned count = builder.target.vector_bytes() / 4;
  Type* native = FixedVectorType::get(builder.getInt32Ty(), count);
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < builder.lanes(); first += count) {
    Value* wanted = builder.slice(sources, first, count);
    Value* piece = PoisonValue::get(native);
    if (builder.target.kind == Target::Kind::avx512) {
      piece = builder.CreateIntrinsic(native, Intrinsic::x86_avx512_vpermi2var_d_512,
                                      {builder.slice(words, 0, count), wanted, builder.slice(words, count, count)});
    } else if (builder.target.kind == Target::Kind::avx2) {
      for (unsigned from = 0; from < builder.lanes(); from += count) {
        Value* found =
            builder.CreateIntrinsic(native, Intrinsic::x86_avx2_permd, {builder.slice(words, from, count), wanted});
        piece = from == 0
                    ? found
                    : builder.CreateSelect(builder.CreateICmpSGE(wanted, ConstantInt::get(native, from)), found, piece);
      }
    } else {
      for (unsigned lane = 0; lane < count; ++lane) {
        Value* word = builder.CreateExtractElement(words, builder.CreateExtractElement(wanted, lane));
        piece = builder.CreateInsertElement(piece, word, lane);
      }
    }
    pieces.push_back(piece);
  }
  return builder.concatenate(pieces);
}

// As on fibers, an idle lane reads as zero.
Value* read_lane(Widener& widener, const CallInst& call) {
  Builder& builder = widener.builder;
  Value* words = widener.vector(call.getArgOperand(1));
  words = builder.CreateFreeze(builder.blend(widener.mask.lanes, words, Constant::getNullValue(words->getType())));
  const Value* source = call.getArgOperand(2);
  const unsigned last = builder.lanes() - 1;
  if (widener.shapes[source].is_uniform())
    return builder.CreateExtractElement(words, builder.CreateAnd(widener.base(source), last));
  return permute(builder, words, builder.CreateAnd(builder.CreateFreeze(widener.vector(source)), last));
}

// The lanes that an operation's mask names, but that have taken another branch.
Value* absent_lanes(Widener& widener, const Value* named) {
  Builder& builder = widener.builder;
  Value* lanes = nullptr;
  if (widener.shapes[named].is_uniform()) {
    lanes = builder.CreateTrunc(widener.base(named), widener.alive->getType());
  } else {
    Value* each = builder.CreateTrunc(widener.vector(named), builder.widen(widener.alive->getType()));
    lanes = builder.CreateOrReduce(builder.blend(widener.mask.lanes, each, Constant::getNullValue(each->getType())));
  }
  return builder.CreateAnd(lanes, builder.CreateXor(widener.alive, builder.bits(widener.mask.lanes)));
}

// Whether an active lane's source is one of `lanes`.
Value* reads_from(Widener& widener, const Value* source, Value* lanes) {
  Builder& builder = widener.builder;
  Value* sources = builder.CreateAnd(builder.CreateFreeze(widener.vector(source)), builder.lanes() - 1);
  Value* each = builder.CreateVectorSplat(builder.lanes(), builder.CreateZExtOrTrunc(lanes, builder.getInt32Ty()));
  return builder.CreateIsNotNull(
      builder.CreateOrReduce(builder.blend(widener.mask.lanes, builder.CreateAnd(builder.CreateLShr(each, sources), 1),
                                           Constant::getNullValue(each->getType()))));
}

void fail_unless_none(Widener& widener, Value* lanes, bool at_barrier) {
  Builder& builder = widener.builder;
  const auto fail = [&] {
    Module& module = *builder.function().getParent();
    const FunctionCallee report =
        module.getOrInsertFunction("lockstep_warp_mismatch", builder.getVoidTy(), builder.getInt32Ty());
    builder.CreateCall(report, builder.getInt32(at_barrier))->setDoesNotReturn();
  };
  builder.when(builder.CreateIsNotNull(lanes), fail, nullptr, Odds::unlikely);
}

// Absent lanes are harmless if they go on to return. So are those that a shuffle does not read, since it orders
// nothing.
void check_meeting(Widener& widener, const CallInst& call) {
  Builder& builder = widener.builder;
  Value* present = builder.bits(widener.mask.lanes);
  fail_unless_none(widener, builder.CreateAnd(builder.read(widener.needed), present), false);
  if (widener.mask.full) return;
  Value* absent = absent_lanes(widener, call.getArgOperand(0));
  const auto note_absent = [&] {
    const auto note_needed = [&] {
      fail_unless_none(widener, builder.CreateAnd(builder.read(widener.awaited), present), false);
      builder.CreateStore(builder.CreateOr(absent, builder.read(widener.needed)), widener.needed);
    };
    if (primitive_of(call) == Primitive::read_lane) {
      builder.when(reads_from(widener, call.getArgOperand(2), absent), note_needed);
    } else {
      note_needed();
    }
    builder.CreateStore(builder.CreateOr(absent, builder.read(widener.awaited)), widener.awaited);
  };
  builder.when(builder.CreateIsNotNull(absent), note_absent);
}

}  // namespace

void check_nobody_at_barrier_is_awaited(Widener& widener) {
  Builder& builder = widener.builder;
  fail_unless_none(widener, builder.CreateAnd(builder.read(widener.awaited), builder.read(widener.at_barrier)), true);
}

void widen_warp_operation(Widener& widener, const CallInst& call) {
  Builder& builder = widener.builder;
  const Primitive primitive = primitive_of(call);
  if (primitive != Primitive::active_lanes) check_meeting(widener, call);
  if (primitive == Primitive::synchronize) return;
  if (primitive == Primitive::read_lane) return widener.define(&call, read_lane(widener, call));
  Value* lanes = widener.mask.lanes;
  if (primitive == Primitive::ballot)
    lanes = builder.restrict(lanes, builder.CreateFreeze(widener.vector(call.getArgOperand(1))));
  widener.define(&call, builder.CreateZExt(builder.bits(lanes), call.getType()));
}

}  // namespace lockstep::detail::simd

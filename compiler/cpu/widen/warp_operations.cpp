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

// A mask may name lanes that have taken another branch. That is harmless only if they go on to return.
void note_awaited(Widener& widener, const Value* named) {
  Builder& builder = widener.builder;
  Value* lanes = nullptr;
  if (widener.shapes[named].is_uniform()) {
    lanes = builder.CreateTrunc(widener.base(named), widener.alive->getType());
  } else {
    Value* each = builder.CreateTrunc(widener.vector(named), builder.widen(widener.alive->getType()));
    lanes = builder.CreateOrReduce(builder.blend(widener.mask.lanes, each, Constant::getNullValue(each->getType())));
  }
  Value* absent = builder.CreateAnd(lanes, builder.CreateXor(widener.alive, builder.bits(widener.mask.lanes)));
  builder.CreateStore(builder.CreateOr(absent, builder.read(widener.awaited)), widener.awaited);
}

}  // namespace

void check_nobody_is_awaited(Widener& widener, Value* bits, bool at_barrier) {
  Builder& builder = widener.builder;
  Value* found = builder.CreateAnd(builder.read(widener.awaited), bits);
  const auto fail = [&] {
    Module& module = *builder.function().getParent();
    const FunctionCallee report =
        module.getOrInsertFunction("lockstep_warp_mismatch", builder.getVoidTy(), builder.getInt32Ty());
    builder.CreateCall(report, builder.getInt32(at_barrier))->setDoesNotReturn();
  };
  builder.when(builder.CreateIsNotNull(found), fail, nullptr, Odds::unlikely);
}

void widen_warp_operation(Widener& widener, const CallInst& call) {
  Builder& builder = widener.builder;
  const Primitive primitive = primitive_of(call);
  if (primitive != Primitive::active_lanes) {
    check_nobody_is_awaited(widener, builder.bits(widener.mask.lanes), false);
    if (!widener.mask.full) note_awaited(widener, call.getArgOperand(0));
  }
  if (primitive == Primitive::synchronize) return;
  if (primitive == Primitive::read_lane) return widener.define(&call, read_lane(widener, call));
  Value* lanes = widener.mask.lanes;
  if (primitive == Primitive::ballot)
    lanes = builder.restrict(lanes, builder.CreateFreeze(widener.vector(call.getArgOperand(1))));
  widener.define(&call, builder.CreateZExt(builder.bits(lanes), call.getType()));
}

}  // namespace lockstep::detail::simd

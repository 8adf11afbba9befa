#include <cmath>

#include "meaning.hpp"

namespace lockstep::detail::meaning {
namespace {

// The C library's function or LLVM's intrinsic, without the suffix for its type. Empty for any other call.
StringRef library_name(const CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_empty()) return "";
  const Type* type = call.getArgOperand(0)->getType()->getScalarType();
  StringRef name = callee->getName();
  if (!type->isFloatingPointTy()) return "";
  if (name.consume_front("llvm.")) return name.split('.').first;
  return type->isDoubleTy() || name.consume_back(type->isFloatTy() ? "f" : "l") ? name : "";
}

// Written with comparisons, since LLVM's own saturating casts become slow vector code.
Value* saturate(IRBuilder<>& builder, Value* real, Type* type, bool is_signed, Hardware hardware) {
  if (real->getType()->getScalarSizeInBits() < 32) {
    real = builder.CreateFPExt(real, real->getType()->getWithNewType(builder.getFloatTy()));
  }
  // The hardware converts to 32 or 64 bits, and the rest is cut off.
  const unsigned bits = std::max(32U, type->getScalarSizeInBits());
  Type* wide = type->getWithNewBitWidth(bits);
  const bool gives_zero = bits == 32 && real->getType()->getScalarSizeInBits() == 32;
  const auto with_nan = [&](Value* whole) {
    const APInt for_nan = gives_zero ? APInt::getZero(bits) : APInt::getSignMask(bits);
    return builder.CreateSelect(builder.CreateFCmpUNO(real, real), ConstantInt::get(wide, for_nan), whole);
  };
  if (hardware == Hardware::saturates && bits == 32) {
    Value* whole = builder.CreateIntrinsic(wide, is_signed ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, {real});
    return builder.CreateTrunc(gives_zero ? whole : with_nan(whole), type);
  }
  const double end = std::ldexp(1.0, static_cast<int>(bits) - is_signed);
  Value* lowest = ConstantFP::get(real->getType(), is_signed ? -end : 0.0);
  Value* raised = builder.CreateSelect(builder.CreateFCmpOGT(real, lowest), real, lowest);
  Value* whole = is_signed ? builder.CreateFPToSI(raised, wide) : builder.CreateFPToUI(raised, wide);
  const APInt highest = is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  whole = builder.CreateSelect(builder.CreateFCmpOGE(real, ConstantFP::get(real->getType(), end)),
                               ConstantInt::get(wide, highest), whole);
  // NaN has become the lowest value so far.
  return builder.CreateTrunc(gives_zero == is_signed ? with_nan(whole) : whole, type);
}

}  // namespace

void saturate_casts(Function& function, Hardware hardware) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    const StringRef name = library_name(*call);
    const bool rounds_to_even = name == "lrint" || name == "llrint",
               rounds_away = name == "lround" || name == "llround";
    if (name != "fptosi" && name != "fptoui" && !rounds_to_even && !rounds_away) continue;
    IRBuilder<> builder(call);
    Value* real = call->getArgOperand(0);
    if (rounds_to_even || rounds_away) {
      real = builder.CreateUnaryIntrinsic(rounds_away ? Intrinsic::round : Intrinsic::rint, real);
    }
    replace(*call, saturate(builder, real, call->getType(), name != "fptoui", hardware));
  }
}

// A number beats a NaN. Equal values differ at most in the sign of zero, so their bits combine.
void order_zeros(Function& function, Hardware hardware) {
  // These kept clang from folding the calls. They would keep the function from being inlined into one without them.
  for (const char* name : {"fmin", "fminf", "fmax", "fmaxf"}) function.removeFnAttr(std::string("no-builtin-") + name);
  for (CallInst* call : instructions_of<CallInst>(function)) {
    const StringRef name = library_name(*call);
    const bool is_least = name == "fmin" || name == "minnum";
    if ((!is_least && name != "fmax" && name != "maxnum") || call->arg_size() != 2) continue;
    IRBuilder<> builder(call);
    Value *a = call->getArgOperand(0), *b = call->getArgOperand(1);
    if (hardware == Hardware::saturates) {
      replace(*call, builder.CreateBinaryIntrinsic(is_least ? Intrinsic::minnum : Intrinsic::maxnum, a, b));
      continue;
    }
    Value* beats = is_least ? builder.CreateFCmpOLT(b, a) : builder.CreateFCmpOGT(b, a);
    Value* picked = builder.CreateSelect(builder.CreateOr(beats, builder.CreateFCmpUNO(a, a)), b, a);
    Type* word = a->getType()->getWithNewType(builder.getIntNTy(a->getType()->getScalarSizeInBits()));
    Value* neutral = is_least ? Constant::getNullValue(word) : Constant::getAllOnesValue(word);
    Value* twin = builder.CreateSelect(builder.CreateFCmpOEQ(a, b), builder.CreateBitCast(b, word), neutral);
    Value* bits =
        builder.CreateBinOp(is_least ? Instruction::Or : Instruction::And, builder.CreateBitCast(picked, word), twin);
    replace(*call, builder.CreateBitCast(bits, a->getType()));
  }
}

}  // namespace lockstep::detail::meaning

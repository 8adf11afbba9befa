// The vector forms of pure calls: LLVM's intrinsics, and SLEEF's functions.
#include <cfloat>

#include "../math_functions.hpp"
#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

// Those that the code generator expands in vector registers, or as well as a loop would.
bool has_vector_form(Intrinsic::ID intrinsic) {
  constexpr Intrinsic::ID known[] = {Intrinsic::sqrt,
                                     Intrinsic::fma,
                                     Intrinsic::fmuladd,
                                     Intrinsic::fabs,
                                     Intrinsic::floor,
                                     Intrinsic::ceil,
                                     Intrinsic::trunc,
                                     Intrinsic::rint,
                                     Intrinsic::nearbyint,
                                     Intrinsic::round,
                                     Intrinsic::roundeven,
                                     Intrinsic::copysign,
                                     Intrinsic::minnum,
                                     Intrinsic::maxnum,
                                     Intrinsic::minimum,
                                     Intrinsic::maximum,
                                     Intrinsic::is_fpclass,
                                     Intrinsic::fptosi_sat,
                                     Intrinsic::fptoui_sat,
                                     Intrinsic::abs,
                                     Intrinsic::smin,
                                     Intrinsic::smax,
                                     Intrinsic::umin,
                                     Intrinsic::umax,
                                     Intrinsic::ctpop,
                                     Intrinsic::ctlz,
                                     Intrinsic::cttz,
                                     Intrinsic::bswap,
                                     Intrinsic::bitreverse,
                                     Intrinsic::fshl,
                                     Intrinsic::fshr,
                                     Intrinsic::sadd_sat,
                                     Intrinsic::uadd_sat,
                                     Intrinsic::ssub_sat,
                                     Intrinsic::usub_sat,
                                     Intrinsic::sadd_with_overflow,
                                     Intrinsic::uadd_with_overflow,
                                     Intrinsic::ssub_with_overflow,
                                     Intrinsic::usub_with_overflow,
                                     Intrinsic::smul_with_overflow,
                                     Intrinsic::umul_with_overflow};
  return is_contained(known, intrinsic);
}

Value* widen_intrinsic(Widener& widener, const CallInst& call) {
  SmallVector<Value*> arguments;
  for (const Use& argument : call.args()) {
    if (argument->getType()->isVectorTy()) return nullptr;
    const bool is_immediate = call.paramHasAttr(argument.getOperandNo(), Attribute::ImmArg);
    arguments.push_back(is_immediate ? argument.get() : widener.vector(argument));
  }
  Value* result =
      widener.builder.CreateIntrinsic(widener.builder.widen(call.getType()), call.getIntrinsicID(), arguments);
  if (auto* instruction = dyn_cast<Instruction>(result)) instruction->copyIRFlags(&call);
  return result;
}

// x86's first form picks the best that the processor has when it is first called.
StringRef sleef_suffix(const Target& target, unsigned bytes) {
  if (target.kind == Target::Kind::neon) return "advsimd";
  return bytes == 64 ? "avx512f" : bytes == 32 ? "avx2" : "";
}

Value* call_sleef(Builder& builder, const MathFunction& function, ArrayRef<Value*> arguments) {
  Type* element = arguments.front()->getType()->getScalarType();
  const unsigned bytes = element->getScalarSizeInBits() / 8;
  const unsigned count = std::min(builder.lanes(), builder.target.vector_bytes() / bytes);
  Type* native = FixedVectorType::get(element, count);
  const std::string name = ("Sleef_" + function.name + (element->isFloatTy() ? "f" : "d") + Twine(count) + "_" +
                            function.sleef + sleef_suffix(builder.target, count * bytes))
                               .str();
  FunctionCallee callee = builder.function().getParent()->getOrInsertFunction(
      name, FunctionType::get(native, SmallVector<Type*>(arguments.size(), native), false));
  auto* declaration = cast<Function>(callee.getCallee());
  declaration->setDoesNotAccessMemory();
  declaration->setDoesNotThrow();
  declaration->setWillReturn();
  declaration->addFnAttr(Attribute::NonLazyBind);

  SmallVector<Value*> results;
  for (unsigned first = 0; first < builder.lanes(); first += count) {
    SmallVector<Value*> slices;
    for (Value* argument : arguments) slices.push_back(builder.slice(argument, first, count));
    results.push_back(builder.CreateCall(callee, slices));
  }
  return builder.concatenate(results);
}

}  // namespace

Value* widen_math(Widener& widener, const CallInst& call) {
  if (has_vector_form(call.getIntrinsicID())) return widen_intrinsic(widener, call);
  Builder& builder = widener.builder;
  const MathFunction* function = math_function_of(call.getCalledFunction());
  Type* type = call.getType();
  if (function == nullptr || function->sleef.empty() || builder.target.kind == Target::Kind::other ||
      !(type->isFloatTy() || type->isDoubleTy())) {
    return nullptr;
  }
  // What an idle lane holds could be poison, or send the function down its slow path.
  SmallVector<Value*> arguments;
  for (const Value* argument : call.args()) {
    Value* vector = widener.vector(argument);
    arguments.push_back(widener.mask.full
                            ? vector
                            : builder.blend(widener.mask.lanes, vector, ConstantFP::get(vector->getType(), 1.0)));
  }
  const double limit = type->isFloatTy() ? function->float_limit : function->double_limit;
  Value* result = call_sleef(builder, *function, arguments);
  if (limit == 0) return result;

  const bool on_result = limit == until_it_overflows;
  Value* magnitude = builder.CreateUnaryIntrinsic(Intrinsic::fabs, on_result ? result : arguments.front());
  Value* beyond = builder.CreateFreeze(
      builder.CreateFCmpOGT(magnitude, ConstantFP::get(magnitude->getType(), on_result ? DBL_MAX : limit)));
  const auto corrected = [&] {
    SmallVector<Builder::Column> columns;
    for (Value* argument : arguments) columns.push_back({argument, type});
    Value* exact = builder.for_each_lane({beyond, false}, columns, type,
                                         [&](ArrayRef<Value*> operands) { return widener.copy(call, operands); });
    return builder.blend(beyond, exact, result);
  };
  return builder.choose(builder.any(beyond), corrected, [&] { return result; }, Odds::unlikely);
}

}  // namespace lockstep::detail::simd

#include "math_functions.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr Intrinsic::ID none = Intrinsic::not_intrinsic;

constexpr MathFunction functions[] = {
    {"sqrt", Intrinsic::sqrt},
    {"fma", Intrinsic::fma},
    {"fabs", Intrinsic::fabs},
    {"floor", Intrinsic::floor},
    {"ceil", Intrinsic::ceil},
    {"trunc", Intrinsic::trunc},
    {"rint", Intrinsic::rint},
    {"round", Intrinsic::round},
    {"nearbyint", Intrinsic::nearbyint},
    {"copysign", Intrinsic::copysign},
    {"fmin", Intrinsic::minnum},
    {"fmax", Intrinsic::maxnum},

    {"sin", none, "u10"},
    {"cos", none, "u10"},
    {"tan", none, "u10"},
    {"asin", none, "u10"},
    {"acos", none, "u10"},
    {"atan", none, "u10"},
    {"atan2", none, "u10"},
    {"exp", none, "u10", 0, until_it_overflows},
    {"exp2", none, "u10", 0, until_it_overflows},
    {"exp10", none, "u10", 0, until_it_overflows},
    {"expm1", none, "u10", 0, until_it_overflows},
    {"log", none, "u10"},
    {"log2", none, "u10"},
    {"log10", none, "u10"},
    {"pow", none, "u10", 0, until_it_overflows},
    {"cbrt", none, "u10"},
    {"tanh", none, "u10"},
    {"erf", none, "u10"},
    {"hypot", none, "u05"},
    {"sinh", none, "u10", 88, 709},
    {"cosh", none, "u10", 88, 709},
    {"asinh", none, "u10", 1e19, 1e154},
    {"acosh", none, "u10", 1e19, 1e154},
    {"atanh", none, "u10"},
    {"log1p", none, "u10", 1e38, 1e307},
    {"erfc", none, "u15", 9, 26},

    {"tgamma"},
    {"lgamma"},
    {"j0"},
    {"j1"},
    {"jn"},
    {"y0"},
    {"y1"},
    {"yn"},
    {"fmod"},
    {"remainder"},
    {"fdim"},
    {"nextafter"},
    {"ldexp"},
    {"scalbn"},
    {"scalbln"},
    {"logb"},
    {"ilogb"},
    {"lrint"},
    {"llrint"},
    {"lround"},
    {"llround"},
};

}  // namespace

const MathFunction* math_function_of(const Function* callee) {
  if (callee == nullptr || !callee->isDeclaration() || callee->arg_empty()) return nullptr;
  StringRef name = callee->getName();
  const Type* type = callee->getArg(callee->arg_size() - 1)->getType();
  if (!type->isFloatingPointTy()) type = callee->getArg(0)->getType();
  if (!type->isFloatingPointTy()) return nullptr;
  if (name.consume_front("llvm.")) {
    name = name.split('.').first;
  } else if (!type->isDoubleTy() && !name.consume_back(type->isFloatTy() ? "f" : "l")) {
    return nullptr;
  }
  const MathFunction* found = find_if(functions, [&](const MathFunction& function) { return function.name == name; });
  return found != std::end(functions) ? found : nullptr;
}

}  // namespace lockstep::detail::simd

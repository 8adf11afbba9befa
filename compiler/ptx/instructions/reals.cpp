// Floating-point arithmetic, in every format. An approximate instruction gives the accurate result.
#include "reals.hpp"

namespace lockstep::detail::ptx {
namespace {

using Reals = ArrayRef<Value*>;

// Sources for which a product or a quotient is twice as large. Empty where that is not needed, as for a sum, which is
// exact when it is so small.
SmallVector<Value*> for_twice(Step& s, Reals sources) {
  if (!flushes(s, s.type()) || s.has("approx") || !is_contained({"mul", "fma", "mad", "div", "rcp"}, s.opcode()))
    return {};
  SmallVector<Value*> scaled(sources);
  scaled[0] = s.ir.CreateFMul(scaled[0], ConstantFP::get(scaled[0]->getType(), s.opcode() == "rcp" ? 0.5 : 2));
  if (scaled.size() == 3) scaled[2] = s.ir.CreateFAdd(scaled[2], scaled[2]);
  return scaled;
}

// `compute` takes one element of each source.
template <Value* (*compute)(Step&, Reals)>
void on_elements(Step& s) {
  const DataType type = s.type();
  SmallVector<Value*> results;
  for (unsigned element = 0; element < type.count; ++element) {
    SmallVector<Value*> sources;
    for (unsigned index = 1; index < s.size(); ++index) sources.push_back(read_real(s, index, type, element));
    Value* result = finish_real(s, compute(s, sources), type);
    if (const SmallVector<Value*> scaled = for_twice(s, sources); !scaled.empty()) {
      result = flush_if_tiny(s, result, compute(s, scaled), type);
    }
    results.push_back(result);
  }
  s.write(results.size() == 1 ? results[0] : concatenate(s, results));
}

bool is_directed(const Step& s) { return rounding_of(s) != Rounding::nearest; }

Value* fusable(Step& s, Value* result) {
  auto* operation = dyn_cast<Instruction>(result);
  if (operation != nullptr && s.type().bits > 16) operation->setHasAllowContract(!s.has("rn") && s.target.contracts());
  return result;
}

Value* add_reals(Step& s, Reals x) {
  Value* second = s.opcode() == "sub" ? s.ir.CreateFNeg(x[1]) : x[1];
  return is_directed(s) ? call_rounded(s, "add", s.type(), {x[0], second}) : fusable(s, s.ir.CreateFAdd(x[0], second));
}

Value* multiply_reals(Step& s, Reals x) {
  return is_directed(s) ? call_rounded(s, "multiply", s.type(), x) : fusable(s, s.ir.CreateFMul(x[0], x[1]));
}

Value* fuse(Step& s, Reals x) {
  if (s.type().bits == 16) return s.call(typed("multiply_add", s.type()), x);
  return is_directed(s) ? call_rounded(s, "multiply_add", s.type(), x)
                        : s.ir.CreateIntrinsic(Intrinsic::fma, {x[0]->getType()}, x);
}

Value* divide_reals(Step& s, Reals x) {
  return is_directed(s) ? call_rounded(s, "divide", s.type(), x) : s.ir.CreateFDiv(x[0], x[1]);
}

Value* reciprocal(Step& s, Reals x) { return divide_reals(s, {ConstantFP::get(x[0]->getType(), 1), x[0]}); }

Value* square_root(Step& s, Reals x) {
  return is_directed(s) ? call_rounded(s, "square_root", s.type(), x)
                        : s.ir.CreateUnaryIntrinsic(Intrinsic::sqrt, x[0]);
}

Value* reciprocal_root(Step& s, Reals x) { return reciprocal(s, square_root(s, x)); }

// These read and write only the upper half of a double.
Value* coarse_reciprocal(Step& s, Reals x) {
  const auto upper = [&](Value* real) {
    return s.ir.CreateAnd(reinterpret(s.ir, real, s.ir.getInt64Ty()), ~uint64_t{UINT32_MAX});
  };
  Value* source = reinterpret(s.ir, upper(x[0]), x[0]->getType());
  Value* result = s.opcode() == "rcp" ? reciprocal(s, source) : reciprocal_root(s, source);
  Value* bits = s.ir.CreateSelect(s.ir.CreateFCmpUNO(result, result), s.ir.getInt64(INT64_MAX), upper(result));
  return reinterpret(s.ir, upper(bits), result->getType());
}

Value* approximate(Step& s, Reals x) { return s.call(s.opcode(), x); }

Value* magnitude(Step& s, Reals x) { return s.ir.CreateUnaryIntrinsic(Intrinsic::fabs, x[0]); }

Value* negative(Step& s, Reals x) { return s.ir.CreateFNeg(x[0]); }

// CUDA's meaning orders the zeros.
Value* extreme(Step& s, Reals x) {
  const Intrinsic::ID pick = s.opcode() == "min" ? Intrinsic::minnum : Intrinsic::maxnum;
  const auto source = [&](unsigned index) { return s.has("abs") ? magnitude(s, x[index]) : x[index]; };
  Value* picked = s.ir.CreateIntrinsic(pick, {x[0]->getType()}, {source(0), source(1)});
  if (s.has("xorsign")) {
    const auto bits = [&](unsigned index) { return reinterpret(s.ir, x[index], s.ir.getInt32Ty()); };
    picked = s.ir.CreateCopySign(picked, reinterpret(s.ir, s.ir.CreateXor(bits(0), bits(1)), picked->getType()));
  }
  if (!s.has("NaN")) return picked;
  return s.ir.CreateSelect(s.ir.CreateFCmpUNO(x[0], x[1]), ConstantFP::getNaN(picked->getType()), picked);
}

const Form real_table[] = {
    {"add|sub <round>? ftz? sat? f32", "d a b", on_elements<add_reals>},
    {"add|sub <round>? f64", "d a b", on_elements<add_reals>},
    {"add|sub rn? ftz? sat? <half>", "d a b", on_elements<add_reals>},
    {"mul <round>? ftz? sat? f32", "d a b", on_elements<multiply_reals>},
    {"mul <round>? f64", "d a b", on_elements<multiply_reals>},
    {"mul rn? ftz? sat? <half>", "d a b", on_elements<multiply_reals>},
    {"fma|mad <round> ftz? sat? f32", "d a b c", on_elements<fuse>},
    {"fma|mad <round> f64", "d a b c", on_elements<fuse>},
    {"fma rn ftz? sat|relu? <half>", "d a b c", on_elements<fuse>},
    {"div <round>|full ftz? f32", "d a b", on_elements<divide_reals>},
    {"div <round> f64", "d a b", on_elements<divide_reals>},
    {"div approx ftz? f32", "d a b", on_elements<approximate>},
    {"rcp|rsqrt approx ftz f64", "d a", on_elements<coarse_reciprocal>},
    {"rcp <round>|approx ftz? f32", "d a", on_elements<reciprocal>},
    {"rcp <round> ftz? f64", "d a", on_elements<reciprocal>},
    {"sqrt <round>|approx ftz? f32", "d a", on_elements<square_root>},
    {"sqrt <round> f64", "d a", on_elements<square_root>},
    {"rsqrt approx ftz? f32|f64", "d a", on_elements<reciprocal_root>},
    {"sin|cos|lg2 approx ftz? f32", "d a", on_elements<approximate>},
    {"ex2 approx ftz? f32|<half>", "d a", on_elements<approximate>},
    {"tanh approx f32|<half>", "d a", on_elements<approximate>},
    {"abs ftz? f32|f64|<half>", "d a", on_elements<magnitude>},
    {"neg ftz? f32|f64|<half>", "d a", on_elements<negative>},
    {"copysign f32|f64", "d a b", [](Step& s) { s.write(s.ir.CreateCopySign(s[2], s[1])); }},
    {"min|max ftz? NaN? f32|f64|<half>", "d a b", on_elements<extreme>},
    {"min|max ftz? NaN? xorsign abs f32|<half>", "d a b", on_elements<extreme>},
};

}  // namespace

Part real_forms() { return {real_table, true}; }

}  // namespace lockstep::detail::ptx

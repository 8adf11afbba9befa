// The call of a warp function, for a vector that is one warp.
#include "../warp_functions.hpp"

#include "widener.hpp"

namespace lockstep::detail::simd {
namespace {

// Inlined, a routine keeps its values in registers. But each copy takes as long to compile as a small kernel, so only
// the likeliest code gets one, and only where it may repeat: in a loop, or between barriers.
bool is_worth_inlining(const Widener& widener, const CallInst& call) {
  constexpr int most_calls = 64;
  const Layout layout = widener.builder.layout;
  if (layout.fit == Fit::linear || (widener.has_unmasked_copy && !widener.mask.full) || call.getType()->isVoidTy()) {
    return false;
  }
  const bool is_in_loop = widener.shapes.structure().loops().getLoopFor(call.getParent()) != nullptr;
  const auto is_call = [](const Instruction& step) { return primitive_of(step) == Primitive::warp_function; };
  return (is_in_loop || (!widener.is_first_region && layout.rows == 1)) &&
         count_if(instructions(*call.getFunction()), is_call) <= most_calls;
}

// The products in the call's block that have the same factor: `count` operands from `first` on.
SmallVector<const CallInst*> products_sharing(const CallInst& call, unsigned first, unsigned count) {
  const auto factor_of = [&](const CallInst& product) {
    const auto* start = WarpCall{product}.operands().begin() + first;
    return make_range(start, start + count);
  };
  SmallVector<const CallInst*> found;
  for (const Instruction& step : *call.getParent()) {
    const auto* other = dyn_cast<CallInst>(&step);
    if (other != nullptr && other->getCalledOperand() == call.getCalledOperand() &&
        equal(factor_of(*other), factor_of(call)))
      found.push_back(other);
  }
  return found;
}

// A warp that holds several tiles of the sum multiplies each factor several times. Only the first product lays it out.
void share_factors(Widener& widener, const CallInst& call, MutableArrayRef<Value*> common) {
  Builder& builder = widener.builder;
  unsigned end = 0;
  for (const auto& [side, factor] : enumerate(factors_kept_by(call))) {
    const unsigned first = std::exchange(end, end + factor.operands);
    const SmallVector<const CallInst*> products = products_sharing(call, first, factor.operands);
    if (products.size() == 1) continue;
    AllocaInst*& memory = widener.kept_factors[{products.front(), side}];
    if (memory == nullptr) {
      memory = builder.stack_slot(ArrayType::get(builder.getInt8Ty(), factor.bytes));
      memory->setAlignment(Align(64));
    }
    common[2 * side] = memory;
    common[2 * side + 1] = builder.getInt1(products.front() != &call);
  }
}

}  // namespace

void widen_warp_function(Widener& widener, const CallInst& call) {
  Builder& builder = widener.builder;
  const auto fail = [&] {
    Module& module = *builder.function().getParent();
    builder.CreateCall(module.getOrInsertFunction("lockstep_incomplete_warp", builder.getVoidTy()))->setDoesNotReturn();
  };
  if (!widener.mask.full)
    builder.when(builder.CreateNot(builder.all(widener.mask.lanes)), fail, nullptr, Odds::unlikely);

  const WarpCall parts{call};
  const SmallVector<Type*> results = members_of(call.getType());
  const auto make_buffer = [&](size_t values) {
    AllocaInst* buffer = builder.stack_slot(ArrayType::get(builder.getInt8Ty(), values * warp_value_bytes));
    buffer->setAlignment(Align(64));
    builder.CreateLifetimeStart(buffer);
    return buffer;
  };
  const auto place = [&](Value* buffer, size_t index) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), buffer, index * warp_value_bytes);
  };
  SmallVector<Value*> arguments{make_buffer(size(parts.operands())), make_buffer(results.size())};
  for (const Value* value : parts.common()) {
    arguments.push_back(widener.shapes[value].is_affine()
                            ? widener.base(value)
                            : builder.CreateExtractElement(widener.vector(value), uint64_t{0}));
  }
  if (tile_read_by(call)) std::tie(arguments[2], arguments[3]) = find_tile(widener, call, arguments[2], arguments[3]);
  const bool is_inlined = is_worth_inlining(widener, call);
  if (is_inlined) share_factors(widener, call, MutableArrayRef(arguments).drop_front(2));
  for (const auto& [index, value] : enumerate(parts.operands())) {
    builder.CreateAlignedStore(widener.vector(value), place(arguments[0], index), Align(64));
  }
  CallInst* routine = builder.CreateCall(&parts.routine(), arguments);
  if (is_inlined) routine->addFnAttr(Attribute::AlwaysInline);
  if (!results.empty()) {
    Value* all = PoisonValue::get(builder.widen(call.getType()));
    for (const auto& [index, type] : enumerate(results)) {
      Value* result = builder.CreateAlignedLoad(builder.widen(type), place(arguments[1], index), Align(64));
      all = builder.CreateInsertValue(all, result, index);
    }
    widener.define(&call, all);
  }
  builder.CreateLifetimeEnd(arguments[0]);
  builder.CreateLifetimeEnd(arguments[1]);
}

}  // namespace lockstep::detail::simd

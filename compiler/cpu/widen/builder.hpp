// Builds IR that has one element for each lane.
#pragma once

#include "compiler/entry_points.hpp"
#include "target.hpp"

namespace lockstep::detail::simd {

// The active lanes. Code runs under a mask only if it has at least one.
struct Mask {
  Value* lanes;
  bool full;  // Known to be, while compiling.
};

enum class Odds { even, likely, unlikely };

class Builder : public IRBuilder<> {
 public:
  // Begins the body of `function`.
  Builder(Function& function, Layout thread_layout);

  const Layout layout;
  const Target target;

  unsigned lanes() const { return layout.lanes(); }
  Function& function() const { return function_; }

  // A scalar becomes a vector. A struct, an array or a short vector becomes a struct of its widened members.
  Type* widen(Type* type);
  Value* splat(Value* scalar);
  Value* blend(Value* mask, Value* chosen, Value* otherwise);
  // 0, stride, 2 * stride..., from zero again in each row.
  Constant* steps(Type* element, int64_t stride);
  Value* slice(Value* vector, unsigned first, unsigned count);
  Value* row_of(Value* vector, unsigned row) { return slice(vector, row * layout.row_lanes, layout.row_lanes); }
  Value* concatenate(ArrayRef<Value*> vectors);

  Mask full_mask() { return {splat(getTrue()), true}; }
  // Unlike an `and`, this is never poison where `mask` is false.
  Value* restrict(Value* mask, Value* condition) { return CreateLogicalAnd(mask, condition); }
  Value* bits(Value* mask);
  Value* mask_of(Value* bits);
  Value* any(Value* mask) { return CreateIsNotNull(bits(mask)); }
  Value* all(Value* mask) { return CreateIsNull(CreateNot(bits(mask))); }
  Value* first_lane(Value* mask);
  Value* last_lane(Value* mask);

  // Becomes an SSA value in promote_variables.
  AllocaInst* variable(Type* type);
  Value* read(AllocaInst* variable) { return CreateLoad(variable->getAllocatedType(), variable); }
  AllocaInst* stack_slot(Type* type);
  void promote_variables();

  BasicBlock* new_block(const Twine& name = "") { return BasicBlock::Create(getContext(), name, &function_); }
  // Falls into the block.
  void enter(BasicBlock* block);
  // What follows, up to the next `enter`, is never reached.
  void jump(BasicBlock* block);
  void when(Value* condition, function_ref<void()> then, function_ref<void()> otherwise = nullptr,
            Odds odds = Odds::even);
  // Both give a value of one type, or both null.
  Value* choose(Value* condition, function_ref<Value*()> then, function_ref<Value*()> otherwise,
                Odds odds = Odds::even);

  // A loop from zero while below `end`, which is not zero. It is never unrolled.
  void count_up(Value* end, unsigned step, function_ref<void(Value*)> body);

  struct Column {
    Value* vector;
    Type* scalar_type;
  };
  // A loop over the active lanes, lowest first. `body` gets the lane's element of each column, and gives its element of
  // the result, unless `result_type` is void. Such loops do not nest.
  Value* for_each_lane(Mask mask, ArrayRef<Column> columns, Type* result_type,
                       function_ref<Value*(ArrayRef<Value*>)> body);

 private:
  class LaneBuffer;

  Function& function_;
  SmallVector<AllocaInst*> variables_;
  DenseMap<std::pair<Type*, unsigned>, AllocaInst*> lane_buffers_;
};

// The members of a struct, an array or a vector. Empty for a scalar.
SmallVector<Type*> members_of(Type* type);

}  // namespace lockstep::detail::simd

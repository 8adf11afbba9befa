// A warp function takes values from all 32 lanes of a warp, and gives values back to each. Its work is done once, by a
// routine that sees each value as an array of 32.
//
// It is called as f(lanes, common..., operands...), and gives a struct of its results. Its own body serves
// fibers, on which the lanes meet and the first runs the routine. The SIMD engine passes its vectors to the routine.
#pragma once

#include "compiler/entry_points.hpp"
#include "widen/target.hpp"

namespace lockstep::detail::simd {

inline constexpr unsigned warp_lanes = 32;

struct WarpSignature {
  SmallVector<Type*> common;  // What the lanes agree on.
  SmallVector<Type*> operands, results;
};

// Builds a routine, which is called as routine(operands, results, common...).
class Routine : public IRBuilder<> {
 public:
  Routine(Function& function, const WarpSignature& signature, bool checks);

  const Target target;

  Value* common(unsigned index) const { return function_.getArg(2 + index); }
  Value* operand(unsigned index, unsigned first_lane = 0, unsigned lanes = warp_lanes);
  Value* operands(unsigned first, unsigned count);  // As one vector.
  void set_result(unsigned index, Value* vector, unsigned first_lane = 0);

  // The program's memory. A GPU would fault unless the address has that alignment.
  Value* read(Type* type, Value* address, Align alignment);
  void write(Value* value, Value* address, Align alignment);

  Value* scratch(uint64_t bytes);
  Value* at(Value* memory, uint64_t offset) { return CreateConstInBoundsGEP1_64(getInt8Ty(), memory, offset); }

  // The element that `source` names for each place of the new vector.
  Value* permute(Value* vector, unsigned count, function_ref<unsigned(unsigned)> source);
  Value* slice(Value* vector, unsigned first, unsigned count);
  Value* concatenate(ArrayRef<Value*> vectors);
  // The same vector, once it is in whole registers. LLVM would otherwise split its shuffles to suit each user.
  Value* settle(Value* vector);
  // The same bits as elements of another type.
  Value* as_vector_of(Value* vector, Type* element);

  void unless(Value* condition, function_ref<void()> body);

  // A loop that is never unrolled. `body` gets the trip's number, and updates the values that it carries.
  void repeat(unsigned trips, MutableArrayRef<Value*> carried, function_ref<void(Value*)> body);

  bool has_feature(StringRef name) const;

 private:
  void check(Value* address, Type* type, Align alignment, bool writes);

  Function& function_;
  const WarpSignature& signature_;
  bool checks_;
};

// Finds the function of that name, or makes it for the instruction set of `model`.
Function& warp_function(Function& model, const Twine& name, const WarpSignature& signature, bool checks,
                        function_ref<void(Routine&)> build);

CallInst* call_warp_function(IRBuilder<>& builder, Function& function, ArrayRef<Value*> arguments);

// On fibers: the lanes of the wavefront that are the caller's warp.
Value* lanes_of_warp(IRBuilder<>& builder);

// A view of such a call.
struct WarpCall {
  const CallInst& call;

  Function& routine() const;
  auto common() const { return make_range(call.arg_begin() + 1, call.arg_begin() + routine().arg_size() - 1); }
  auto operands() const { return make_range(common().end(), call.arg_end()); }
};

// What a call reads, if its function has been marked as one whose common values are a tile and its stride.
struct TileRead {
  const Value *tile, *stride;
  unsigned rows, row_bytes;
  bool has_rows_along_k;
};
void mark_tile_read(Function& function, unsigned rows, unsigned row_bytes, bool has_rows_along_k);
std::optional<TileRead> tile_read_by(const Instruction& instruction);

// A product's routine lays each factor out in memory before it multiplies. Its common values are, for each of the two,
// where to keep that or else null, and whether it is there already. The factors are its first operands.
struct KeptFactor {
  unsigned operands;
  unsigned bytes;
};
void mark_kept_factors(Function& function, ArrayRef<KeptFactor> factors);
SmallVector<KeptFactor, 2> factors_kept_by(const CallInst& call);

}  // namespace lockstep::detail::simd

// The state of widening one region: what each of its values has become, and which lanes are active.
#pragma once

#include "../analyse/runs.hpp"
#include "../report.hpp"
#include "builder.hpp"

namespace lockstep::detail::simd {

class Widener {
 public:
  Widener(Builder& ir_builder, const Shapes& value_shapes, Report& kernel_report)
      : builder(ir_builder), shapes(value_shapes), report(kernel_report), mask(ir_builder.full_mask()) {}

  Builder& builder;
  const Shapes& shapes;
  Report& report;
  Mask mask;

  // As bits: the lanes that entered the region, those that a warp operation named and did not find, those of them that
  // it needed, and those that have gone to a barrier.
  Value* alive = nullptr;
  AllocaInst* awaited = nullptr;
  AllocaInst* needed = nullptr;
  AllocaInst* at_barrier = nullptr;

  // Atomics on memory that only this worker sees. They become plain accesses once nothing refers to them.
  SmallVector<Instruction*> local_atomics;

  // For a load of tiles in a loop. See tile_walks.cpp.
  struct TileWalk {
    AllocaInst* last_address = nullptr;
    AllocaInst *lines = nullptr, *lines_label = nullptr;                    // If it may keep lines.
    AllocaInst *panel = nullptr, *panel_labels = nullptr, *trip = nullptr;  // If it may pack.
  };
  DenseMap<const Instruction*, TileWalk> tile_walks;

  // By the first product that has it, and its side. See warp_functions.cpp.
  DenseMap<std::pair<const Instruction*, unsigned>, AllocaInst*> kept_factors;

  bool is_first_region = false, has_unmasked_copy = false;

  // For a value that is not varying.
  Value* base(const Value* value, unsigned row = 0) const;
  SmallVector<Value*, 4> bases(const Value* value) const;
  Value* guard(const Value* value) const;

  // For any value. Built here and now unless it is varying.
  Value* vector(const Value* value);

  // What a phi or a slot of this shape keeps: one vector, or its bases.
  SmallVector<Type*, 4> part_types(Type* type, const Shape& shape) const;
  SmallVector<Value*, 4> parts(const Value* value, const Shape& shape);
  void define(const Value* value, ArrayRef<Value*> parts, Value* guard = nullptr);

  // Memory that may be read, and written back, where a row's own address may not.
  Value* spare_memory() const { return base(shapes.structure().function().getArg(shared_memory)); }

  Value* vector_from_bases(const Value* value);

  // Anything but a phi, a terminator, a suspension or a yield.
  void widen(const Instruction& instruction);

  // A copy with other operands and none of the original's metadata.
  Instruction* copy(const Instruction& instruction, ArrayRef<Value*> operands);

  // The way that always works. Gives the vector of results, if there are any.
  Value* lane_by_lane(const Instruction& instruction);

 private:
  struct Forms {
    SmallVector<Value*, 4> parts;
    Value* guard;
  };

  DenseMap<const Value*, Forms> forms_;
  // The vectors built from bases in the current block.
  DenseMap<const Value*, Value*> built_;
  const BasicBlock* built_in_ = nullptr;
};

// bases.cpp: defines a pure instruction that is not varying.
void compute_bases(Widener& widener, const Instruction& instruction);

// arithmetic.cpp: a pure instruction's vector from those of its operands.
Value* widen_arithmetic(Widener& widener, const Instruction& instruction);

// math.cpp: the same for a call, or null if it has no vector form.
Value* widen_math(Widener& widener, const CallInst& call);

// memory.cpp
void widen_load(Widener& widener, const LoadInst& load);
void widen_store(Widener& widener, const StoreInst& store);
void widen_copy(Widener& widener, const MemIntrinsic& call);

// runs.cpp: all of a run's accesses, with all lanes active.
void widen_run(Widener& widener, const Run& run);
// Loads a piece from each address. Gives a vector for each of a piece's elements.
SmallVector<Value*> load_pieces(Builder& builder, Type* element, ArrayRef<Value*> addresses);

// read_ahead.cpp: gives the number of elements that each lane has got.
Value* widen_read_ahead(Widener& widener, const CallInst& call);

// atomics.cpp
Value* widen_atomic(Widener& widener, const AtomicRMWInst& update);

// tile_walks.cpp: the first comes before each loop. The second gives the address and the stride at which a warp
// function had best read its tile.
void begin_tile_walks(Widener& widener, const Loop& loop);
std::pair<Value*, Value*> find_tile(Widener& widener, const CallInst& call, Value* tile, Value* stride);
void widen_prefetch(Widener& widener, const CallInst& call);

// warp_functions.cpp
void widen_warp_function(Widener& widener, const CallInst& call);

// warp_operations.cpp
void widen_warp_operation(Widener& widener, const CallInst& call);
// Ends the launch if a warp operation is still waiting for a lane that has gone to a barrier.
void check_nobody_at_barrier_is_awaited(Widener& widener);

// control.cpp: all of a region for the lanes in `bits`, calling `suspend` where it suspends or yields. Gives the
// headers of the loops in which warps should take turns.
enum class Copies { masked, unmasked, both };  // The second needs all lanes in `bits`, or none.
struct ControlOptions {
  Copies copies;
  bool take_turns;  // Also in loops that stride through memory, and not only in those that spin.
};
SmallVector<BasicBlock*> widen_region(Widener& widener, Value* bits, ControlOptions options,
                                      function_ref<void(const Instruction&)> suspend);

}  // namespace lockstep::detail::simd

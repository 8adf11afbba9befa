// Cuts a thread at its barriers into regions, each a function with none.
//
// A region's parameters after the inputs are the slots: the values that live across some cut. Where the thread would
// wait, the region calls suspend(the region to go on in, the barrier's vote, each slot's value...) and returns.
#pragma once

#include "../analyse/shapes.hpp"

namespace lockstep::detail::simd {

class Regions {
 public:
  Regions(const Function& thread, Layout layout);
  Regions(const Regions&) = delete;
  Regions& operator=(const Regions&) = delete;
  ~Regions();

  ArrayRef<Function*> all() const { return regions_; }
  ArrayRef<Type*> slot_types() const { return slot_types_; }

 private:
  SmallVector<Function*> regions_;  // The first is where the thread begins.
  SmallVector<Type*> slot_types_;
};

// A call of suspend.
class Suspension {
 public:
  explicit Suspension(const Instruction& call) : call_(cast<CallInst>(call)) {}

  unsigned region() const { return cast<ConstantInt>(call_.getArgOperand(0))->getZExtValue(); }
  Value* vote() const { return call_.getArgOperand(1); }

  // Null if the slot keeps its value, or will not be read.
  Value* new_value(unsigned slot) const;

 private:
  const CallInst& call_;
};

// The shapes in all regions at once, since each gets its slots from the others.
class RegionShapes {
 public:
  RegionShapes(const Regions& regions, Layout layout);

  const Shapes& operator[](unsigned region) const { return *shapes_[region]; }
  ArrayRef<Shape> slots() const { return slots_; }

  // All threads that have not returned are sure to wait at one place. If not, each has its own place and slots.
  bool are_in_step() const { return in_step_; }

 private:
  void analyse(Layout layout);

  SmallVector<std::unique_ptr<Structure>> structures_;
  SmallVector<std::unique_ptr<Shapes>> shapes_;
  SmallVector<Shape> slots_;
  bool in_step_ = true;
};

}  // namespace lockstep::detail::simd

// Which of a function's integers are addresses, and where those come from.
#pragma once

#include "target.hpp"

namespace lockstep::detail::ptx {

struct Origin {
  enum Kind {
    unseen,
    zero,     // It may stand for a null pointer.
    number,   // It is no address.
    unknown,  // It has 64 bits, and comes from memory or from a call.
    pointer,  // It is a generic address.
    offset,   // Its low 32 bits are those of the base's address in its own space, plus numbers.
    mixed,    // Anything else that addresses go into, such as a difference of two.
  };

  Kind kind = unseen;
  Value* base = nullptr;

  bool operator==(const Origin& other) const { return kind == other.kind && base == other.base; }
};

class Origins {
 public:
  // `order` is a reverse post order of all the function's blocks.
  Origins(ArrayRef<BasicBlock*> order, Target& target);

  Origin operator[](Value* value) const;

  // The operands from which an instruction has its address. None if the address begins with this value.
  SmallVector<Use*, 2> carriers(Value* value) const;

 private:
  Origin transfer(Instruction& step) const;

  const Function* shared_offset_;
  DenseMap<const Value*, Origin> origins_;
};

}  // namespace lockstep::detail::ptx

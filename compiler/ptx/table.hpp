// The instructions on offer. Each file in instructions/ holds one part of the table.
#pragma once

#include "step.hpp"

namespace lockstep::detail::ptx {

struct Form {
  // The opcode, and then a slot for each modifier: `mul hi|lo sat? <int>`. A slot lists its choices, or names one of
  // the sets in table.cpp, and `?` lets it stay empty. Each modifier fills the first free slot that offers it.
  StringLiteral pattern;

  // A word for each operand: `d|p [a] b c?`. Only their number, the brackets and the bar are checked.
  StringLiteral operands;

  void (*lower)(Step& step);
};

struct Part {
  ArrayRef<Form> forms;
  // Its instructions only compute, so a predicate need not keep them from running.
  bool is_pure;
};

Part integer_forms(), bit_forms(), comparison_forms(), real_forms(), conversion_forms(), move_forms(), video_forms(),
    memory_forms(), atomic_forms(), warp_forms(), barrier_forms(), control_forms(), call_forms(), image_forms(),
    tile_forms();

struct Slot {
  SmallVector<StringRef> choices;
  bool is_optional;
};

struct Entry {
  const Form* form;
  bool is_pure;
  std::vector<Slot> slots;  // The first is the opcode's.
};

ArrayRef<Entry> table();

// The first entry that the opcode and modifiers fit, or null.
const Entry* find_entry(const Statement& instruction);

bool operands_fit(const Form& form, const Statement& instruction);

}  // namespace lockstep::detail::ptx

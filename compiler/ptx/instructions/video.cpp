// The video instructions, which work on a word's bytes and halves: on one of each source, or on all at once.
//
// NVIDIA's compiler now makes each of several other instructions, and in the scalar forms' corners those differ from
// the manual. These follow what an H100 gives.
#include <llvm/ADT/StringExtras.h>

#include "arithmetic.hpp"

namespace lockstep::detail::ptx {
namespace {

// vset names no type for its result.
bool is_signed_source(const Step& s, unsigned index) {
  return s.type(s.opcode().starts_with("vset") ? index - 1 : index).is_signed();
}

// The digits of a selector such as `b3210`, the lowest first.
SmallVector<unsigned> digits_of(Step& s, StringRef selector, unsigned bits, unsigned end) {
  SmallVector<unsigned> digits;
  for (const char digit : reverse(selector.drop_front())) digits.push_back(hexDigitValue(digit));
  if (selector[0] == (bits == 8 ? 'b' : 'h') && !digits.empty() && *max_element(digits) < end) return digits;
  s.fail("'." + selector + "' selects no part that it has");
  return {0};
}

struct Piece {
  unsigned first, bits;
};

Piece piece_of(Step& s, const Operand& operand) {
  if (operand.selector.empty()) return {0, 32};
  const unsigned bits = operand.selector[0] == 'b' ? 8 : 16;
  const SmallVector<unsigned> digits = digits_of(s, operand.selector, bits, 32 / bits);
  if (digits.size() != 1) s.fail("'." + operand.selector + "' selects more than one part");
  return {digits[0] * bits, bits};
}

Value* read_piece(Step& s, const Operand& operand, unsigned width, bool is_signed) {
  const Piece piece = piece_of(s, operand);
  return resize(s, field(s, s.read(operand, b32), piece.first, piece.bits), width, is_signed);
}

// The sources are wide enough to be signed, whatever their types.
Value* combine(Step& s, Value* a, Value* b) {
  const StringRef operation = s.opcode().rtrim("24");
  if (operation == "vadd") return s.ir.CreateAdd(a, b);
  if (operation == "vsub") return s.ir.CreateSub(a, b);
  if (operation == "vmin") return least(s, a, b, true);
  if (operation == "vmax") return greatest(s, a, b, true);
  if (operation == "vabsdiff") return s.ir.CreateSub(greatest(s, a, b, true), least(s, a, b, true));
  if (operation == "vset") return s.ir.CreateZExt(s.ir.CreateICmp(integer_predicate(s, true), a, b), a->getType());
  if (operation == "vavrg") {
    Value* sum = s.ir.CreateAdd(a, b);
    return s.ir.CreateAShr(s.ir.CreateAdd(sum, s.ir.CreateZExt(s.ir.CreateIsNotNeg(sum), sum->getType())), 1);
  }
  b = s.has("wrap") ? s.ir.CreateAnd(b, 31) : least(s, b, like(b, 32), false);
  return operation == "vshl" ? shift(s, Instruction::Shl, a, b) : shift_right(s, a, b, is_signed_source(s, 1));
}

bool is_shift(const Step& s) { return s.opcode().starts_with("vsh"); }

Value* low_bits_signed(Step& s, Value* value, unsigned bits) {
  return s.ir.CreateAShr(s.ir.CreateShl(value, 64 - bits), 64 - bits);
}

// A shift keeps 34 bits, and saturates to a word wherever the result goes. Otherwise, an unsigned word has no upper
// bound, and a part of a word takes a negative value for a large one.
Value* saturate_piece(Step& s, Value* value, unsigned bits) {
  const bool is_signed = s.type().is_signed();
  if (is_shift(s)) return saturate(s, low_bits_signed(s, value, 34), 32, is_signed);
  if (bits < 32) return least(s, value, like(value, maxIntN(is_signed ? bits : bits + 1)), false);
  return is_signed ? saturate(s, value, 32, true) : greatest(s, value, like(value, 0), true);
}

Value* with_second_operation(Step& s, Value* value) {
  const bool is_signed = s.type().is_signed();
  Value* third = s.ir.CreateIntCast(s.word(3), value->getType(), is_signed);
  if (s.has("add")) return s.ir.CreateAdd(value, third);
  const bool is_cut = s.opcode() == "vadd" || s.opcode() == "vsub" || (is_shift(s) && s.has("sat"));
  if (is_cut) value = low_bits_signed(s, value, 32);
  return s.has("min") ? least(s, value, third, is_signed) : greatest(s, value, third, is_signed);
}

// The upper half of a word comes from the upper half of the value.
Value* merge(Step& s, Value* value, Piece place) {
  const APInt mask = APInt::getBitsSet(32, place.first, place.first + place.bits);
  Value* moved = s.ir.CreateShl(resize(s, value, 32), place.bits == 8 ? place.first : 0);
  return s.ir.CreateOr(s.ir.CreateAnd(moved, mask), s.ir.CreateAnd(s.word(3), ~mask));
}

void on_one_piece(Step& s) {
  // Sorts and scans use these, and the low 32 bits are all that they need.
  const bool is_modular =
      (is_shift(s) || s.opcode() == "vadd" || s.opcode() == "vsub") && s.choice({"sat", "min", "max"}) == 3;
  const unsigned width = is_modular ? 32 : 64;
  const Piece place = piece_of(s, s.operand(0));
  const bool has_second = s.choice({"add", "min", "max"}) < 3, merges = place.bits < 32;
  if (s.size() != size_t{3} + has_second + merges) {
    return s.fail("a fourth operand goes with either a second operation or a part of the result");
  }
  Value* result = combine(s, read_piece(s, s.operand(1), width, is_signed_source(s, 1)),
                          read_piece(s, s.operand(2), width, is_signed_source(s, 2)));
  if (s.has("sat")) result = saturate_piece(s, result, place.bits);
  s.write(merges ? merge(s, result, place) : resize(s, has_second ? with_second_operation(s, result) : result, 32));
}

// A whole word counts as signed, whatever its type.
void multiply_pieces(Step& s) {
  IRBuilder<>& ir = s.ir;
  const auto is_negated = [&](unsigned index) {
    return s.operand(index).text == "-" && s.operand(index).parts.size() == 1;
  };
  const auto source = [&](unsigned index) {
    const Operand& plain = is_negated(index) ? s.operand(index).parts[0] : s.operand(index);
    Value* value = resize(s, read_piece(s, plain, 32, is_signed_source(s, index)), 64, true);
    return is_negated(index) ? ir.CreateNeg(value) : value;
  };
  const bool is_signed =
      is_signed_source(s, 1) || is_signed_source(s, 2) || is_negated(1) != is_negated(2) || is_negated(3);
  Value* sum = ir.CreateAdd(ir.CreateMul(source(1), source(2)), source(3));
  if (s.has("po")) sum = ir.CreateAdd(sum, like(sum, 1));
  sum = shift_right(s, sum, ir.getInt32(s.has("shr7") ? 7 : s.has("shr15") ? 15 : 0), is_signed);
  s.write(resize(s, s.has("sat") ? saturate(s, sum, 32, is_signed) : sum, 32));
}

// A source's selector counts through the pieces of both sources, and the result's lists those that are written.
void on_all_pieces(Step& s) {
  const unsigned count = s.opcode().ends_with("4") ? 4 : 2, bits = 32 / count;
  const auto source = [&](unsigned index, unsigned lane) {
    const StringRef selector = s.operand(index).selector;
    unsigned place = (index - 1) * count + lane;
    if (!selector.empty()) {
      const SmallVector<unsigned> digits = digits_of(s, selector, bits, 2 * count);
      if (digits.size() != count) s.fail("'." + selector + "' should select " + Twine(count) + " parts");
      place = digits[lane % digits.size()];
    }
    return resize(s, field(s, s.word(1 + place / count), place % count * bits, bits), 32, is_signed_source(s, index));
  };
  const StringRef mask = s.operand(0).selector;
  Value* sum = s.word(3);
  SmallVector<Value*> pieces;
  for (unsigned lane = 0; lane < count; ++lane) {
    if (!mask.empty() && !is_contained(digits_of(s, mask, bits, count), lane)) {
      pieces.push_back(field(s, s.word(3), lane * bits, bits));
      continue;
    }
    Value* result = combine(s, source(1, lane), source(2, lane));
    if (s.has("sat")) result = saturate(s, result, bits, s.type().is_signed());
    sum = s.ir.CreateAdd(sum, result);
    pieces.push_back(resize(s, result, bits));
  }
  s.write(s.has("add") ? sum : concatenate(s, pieces));
}

const Form video_table[] = {
    {"vadd|vsub|vabsdiff|vmin|vmax <int32> <int32> <int32> sat? add|min|max?", "d a b c?", on_one_piece},
    {"vshl|vshr <int32> <int32> u32 sat? clamp|wrap add|min|max?", "d a b c?", on_one_piece},
    {"vset <int32> <int32> <order> add|min|max?", "d a b c?", on_one_piece},
    {"vmad <int32> <int32> <int32> po? sat? shr7|shr15?", "d a b c", multiply_pieces},
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2 <int32> <int32> <int32> sat|add?", "d a b c", on_all_pieces},
    {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4 <int32> <int32> <int32> sat|add?", "d a b c", on_all_pieces},
    {"vset2|vset4 <int32> <int32> <order> add?", "d a b c", on_all_pieces},
};

}  // namespace

Part video_forms() { return {video_table, true}; }

}  // namespace lockstep::detail::ptx

// Logic, shifts, and the instructions that count, find and move bits.
#include "arithmetic.hpp"

namespace lockstep::detail::ptx {
namespace {

// So many ones, from bit 0 up.
Value* low_ones(Step& s, const Value* model, Value* count) {
  return s.ir.CreateNot(shift(s, Instruction::Shl, like(model, -1), count));
}

// The bits of `set` where the mask has ones, and of `clear` elsewhere.
Value* blend(Step& s, Value* mask, Value* set, Value* clear) {
  return s.ir.CreateXor(clear, s.ir.CreateAnd(mask, s.ir.CreateXor(set, clear)));
}

Value* leading_zeros(Step& s, Value* value) {
  return resize(s, s.ir.CreateBinaryIntrinsic(Intrinsic::ctlz, value, s.ir.getFalse()), 32);
}

// Only the low byte of a field's position or length counts.
Value* field_bound(Step& s, unsigned index) { return s.ir.CreateAnd(s.word(index), 0xff); }

// With a constant table, nearly all of this folds.
void look_up_logic(Step& s) {
  SmallVector<Value*> outcomes;
  for (unsigned row = 0; row < 8; ++row) outcomes.push_back(resize(s, field(s, s[4], row, 1), 32, true));
  for (unsigned input = 3; input > 0; --input) {
    for (size_t i = 0; i < outcomes.size() / 2; ++i)
      outcomes[i] = blend(s, s[input], outcomes[2 * i + 1], outcomes[2 * i]);
    outcomes.resize(outcomes.size() / 2);
  }
  Value* is_set = s.ir.CreateIsNotNull(outcomes[0]);
  if (s.size() == 6)
    s.write_second(s.ir.CreateBinOp(s.has("or") ? Instruction::Or : Instruction::And, is_set, s.read(5, pred)));
  s.write(outcomes[0]);
}

void funnel_shift(Step& s) {
  const bool is_left = s.has("l");
  Value* moved =
      s.ir.CreateIntrinsic(is_left ? Intrinsic::fshl : Intrinsic::fshr, {s.ir.getInt32Ty()}, {s[2], s[1], s[3]});
  s.write(s.has("wrap") ? moved
                        : s.ir.CreateSelect(s.ir.CreateICmpULT(s[3], s.ir.getInt32(32)), moved, s[is_left ? 1 : 2]));
}

// The low bits of the value, and above them zeros or copies of the highest.
Value* extend_field(Step& s, Value* value, Value* length) {
  Value* mask = low_ones(s, value, length);
  if (!s.type().is_signed()) return s.ir.CreateAnd(value, mask);
  Value* top = s.ir.CreateXor(mask, s.ir.CreateLShr(mask, 1));
  return s.ir.CreateSub(s.ir.CreateXor(s.ir.CreateAnd(value, mask), top), top);
}

void extract_field(Step& s) {
  s.write(extend_field(s, shift_right(s, s[1], field_bound(s, 2), s.type().is_signed()), field_bound(s, 3)));
}

void insert_field(Step& s) {
  Value *position = field_bound(s, 3), *base = s[2];
  Value* mask = shift(s, Instruction::Shl, low_ones(s, base, field_bound(s, 4)), position);
  s.write(blend(s, mask, shift(s, Instruction::Shl, s[1], position), base));
}

void find_highest_bit(Step& s) {
  const unsigned last = s.type().bits - 1;
  Value* value = s.type().is_signed() ? s.ir.CreateXor(s[1], s.ir.CreateAShr(s[1], last)) : s[1];
  Value* zeros = leading_zeros(s, value);
  s.write(s.has("shiftamt") ? s.ir.CreateSelect(s.ir.CreateIsNull(value), like(zeros, -1), zeros)
                            : s.ir.CreateSub(like(zeros, last), zeros));
}

Value* wrapped(Step& s, unsigned index) { return s.has("wrap") ? s.ir.CreateAnd(s.word(index), 31) : s.word(index); }

void make_mask(Step& s) { s.write(shift(s, Instruction::Shl, low_ones(s, s[1], wrapped(s, 2)), wrapped(s, 1))); }

// A mode is a choice among four selectors of the plain form.
Value* byte_selectors(Step& s) {
  constexpr uint64_t modes[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  const unsigned mode = s.choice({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  if (mode == std::size(modes)) return s[3];
  Value* first = resize(s, s.ir.CreateShl(s.ir.CreateAnd(s[3], 3), 4), 64);
  return s.ir.CreateAnd(resize(s, s.ir.CreateLShr(s.ir.getInt64(modes[mode]), first), 32), 0xffff);
}

void permute_bytes(Step& s) {
  IRBuilder<>& ir = s.ir;
  Value* selectors = byte_selectors(s);
  SmallVector<Value*> bytes;
  for (unsigned i = 0; i < 4; ++i) {
    Value* source = ir.CreateSelect(field(s, selectors, 4 * i + 2, 1), s[2], s[1]);
    Value* first = ir.CreateShl(ir.CreateAnd(ir.CreateLShr(selectors, 4 * i), 3), 3);
    Value* byte = resize(s, ir.CreateLShr(source, first), 8);
    bytes.push_back(ir.CreateSelect(field(s, selectors, 4 * i + 3, 1), ir.CreateAShr(byte, 7), byte));
  }
  s.write(concatenate(s, bytes));
}

const Form bit_table[] = {
    {"and <bits>|pred", "d a b", [](Step& s) { s.write(s.ir.CreateAnd(s[1], s[2])); }},
    {"or <bits>|pred", "d a b", [](Step& s) { s.write(s.ir.CreateOr(s[1], s[2])); }},
    {"xor <bits>|pred", "d a b", [](Step& s) { s.write(s.ir.CreateXor(s[1], s[2])); }},
    {"not <bits>|pred", "d a", [](Step& s) { s.write(s.ir.CreateNot(s[1])); }},
    {"cnot <bits>", "d a", [](Step& s) { s.write(s.ir.CreateIsNull(s[1])); }},
    {"lop3 b32", "d a b c table", look_up_logic},
    {"lop3 and|or b32", "d|p a b c table q", look_up_logic},
    {"shl <bits>", "d a b", [](Step& s) { s.write(shift(s, Instruction::Shl, s[1], s.word(2))); }},
    {"shr <bits>|<int>", "d a b", [](Step& s) { s.write(shift_right(s, s[1], s.word(2), s.type().is_signed())); }},
    {"shf l|r clamp|wrap b32", "d a b c", funnel_shift},
    {"popc b32|b64", "d a", [](Step& s) { s.write(s.ir.CreateUnaryIntrinsic(Intrinsic::ctpop, s[1])); }},
    {"clz b32|b64", "d a", [](Step& s) { s.write(leading_zeros(s, s[1])); }},
    {"brev b32|b64", "d a", [](Step& s) { s.write(s.ir.CreateUnaryIntrinsic(Intrinsic::bitreverse, s[1])); }},
    {"bfind shiftamt? <long>", "d a", find_highest_bit},
    {"fns b32", "d mask base offset", [](Step& s) { s.write(s.call("find_set_bit", {s[1], s[2], s[3]})); }},
    {"bfe <long>", "d a b c", extract_field},
    {"bfi b32|b64", "f a b c d", insert_field},
    {"szext clamp|wrap <int32>", "d a b", [](Step& s) { s.write(extend_field(s, s[1], wrapped(s, 2))); }},
    {"bmsk clamp|wrap b32", "d a b", make_mask},
    {"prmt b32 f4e|b4e|rc8|ecl|ecr|rc16?", "d a b c", permute_bytes},
};

}  // namespace

Part bit_forms() { return {bit_table, true}; }

}  // namespace lockstep::detail::ptx

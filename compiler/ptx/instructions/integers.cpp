// Integer arithmetic, with and without a carry.
#include "arithmetic.hpp"

namespace lockstep::detail::ptx {
namespace {

Value* doubled(Step& s, Value* value) {
  return resize(s, value, 2 * value->getType()->getIntegerBitWidth(), s.type().is_signed());
}

// Of halves, since no CPU has a vector instruction for it.
Value* high_product_of_longs(Step& s, Value* a, Value* b) {
  IRBuilder<>& ir = s.ir;
  const auto low = [&](Value* x) { return ir.CreateAnd(x, UINT32_MAX); };
  const auto high = [&](Value* x) { return ir.CreateLShr(x, 32); };
  Value* first = ir.CreateAdd(ir.CreateMul(high(a), low(b)), high(ir.CreateMul(low(a), low(b))));
  Value* second = ir.CreateAdd(ir.CreateMul(low(a), high(b)), low(first));
  Value* product = ir.CreateAdd(ir.CreateMul(high(a), high(b)), ir.CreateAdd(high(first), high(second)));
  if (!s.type().is_signed()) return product;
  return ir.CreateSub(product,
                      ir.CreateAdd(ir.CreateAnd(ir.CreateAShr(a, 63), b), ir.CreateAnd(ir.CreateAShr(b, 63), a)));
}

Value* product(Step& s) {
  const unsigned bits = s.type().bits;
  if (s.has("lo")) return s.ir.CreateMul(s[1], s[2]);
  if (bits == 64) return high_product_of_longs(s, s[1], s[2]);
  Value* whole = s.ir.CreateMul(doubled(s, s[1]), doubled(s, s[2]));
  return s.has("wide") ? whole : field(s, whole, bits, bits);
}

Value* product24(Step& s) {
  const auto factor = [&](unsigned index) { return resize(s, resize(s, s[index], 24), 64, s.type().is_signed()); };
  return field(s, s.ir.CreateMul(factor(1), factor(2)), s.has("hi") ? 16 : 0, 32);
}

Value* sum(Step& s, Value* a, Value* b) {
  return s.has("sat") ? s.ir.CreateBinaryIntrinsic(Intrinsic::sadd_sat, a, b) : s.ir.CreateAdd(a, b);
}

void multiply_add(Step& s) {
  Value* term = product(s);
  s.write(sum(s, term, s.read(3, {s.type().kind, term->getType()->getIntegerBitWidth()})));
}

// A GPU subtracts by adding the complement and one, so its flag is set when there is no borrow. That shows in a chain
// that mixes sums and differences.
void add_with_carry(Step& s, Value* a, Value* b) {
  const bool subtracts = s.opcode().starts_with("sub");
  Value* carry = s.opcode().ends_with("c") ? s.carry() : s.ir.getInt1(subtracts);
  Value* partial = s.ir.CreateAdd(a, subtracts ? s.ir.CreateNot(b) : b);
  Value* total = s.ir.CreateAdd(partial, s.ir.CreateZExt(carry, a->getType()));
  if (s.has("cc")) s.set_carry(s.ir.CreateOr(s.ir.CreateICmpULT(partial, a), s.ir.CreateICmpULT(total, partial)));
  s.write(total);
}

// CUDA's meaning keeps it from trapping, so it must not be folded before.
void divide(Step& s) {
  const bool is_signed = s.type().is_signed();
  const auto operation = s.opcode() == "div" ? (is_signed ? Instruction::SDiv : Instruction::UDiv)
                                             : (is_signed ? Instruction::SRem : Instruction::URem);
  s.write(s.ir.Insert(BinaryOperator::Create(operation, s[1], s[2])));
}

void add_difference(Step& s) {
  const bool is_signed = s.type().is_signed();
  s.write(s.ir.CreateAdd(s[3], s.ir.CreateSub(greatest(s, s[1], s[2], is_signed), least(s, s[1], s[2], is_signed))));
}

void dot_product(Step& s) {
  const unsigned count = s.opcode() == "dp4a" ? 4 : 2, bits = 32 / count, first_byte = s.has("hi") ? 2 : 0;
  Value* total = s[3];
  for (unsigned i = 0; i < count; ++i) {
    Value* a = resize(s, field(s, s[1], i * bits, bits), 32, s.type(0).is_signed());
    Value* b = resize(s, field(s, s[2], (first_byte + i) * 8, 8), 32, s.type(1).is_signed());
    total = s.ir.CreateAdd(total, s.ir.CreateMul(a, b));
  }
  s.write(total);
}

const Form integer_table[] = {
    {"add <int>", "d a b", [](Step& s) { s.write(s.ir.CreateAdd(s[1], s[2])); }},
    {"sub <int>", "d a b", [](Step& s) { s.write(s.ir.CreateSub(s[1], s[2])); }},
    {"add sat s32", "d a b", [](Step& s) { s.write(sum(s, s[1], s[2])); }},
    {"sub sat s32", "d a b", [](Step& s) { s.write(s.ir.CreateBinaryIntrinsic(Intrinsic::ssub_sat, s[1], s[2])); }},
    {"mul hi|lo <int>", "d a b", [](Step& s) { s.write(product(s)); }},
    {"mul wide u16|s16|<int32>", "d a b", [](Step& s) { s.write(product(s)); }},
    {"mad hi|lo <int>", "d a b c", multiply_add},
    {"mad wide u16|s16|<int32>", "d a b c", multiply_add},
    {"mad hi sat s32", "d a b c", multiply_add},
    {"mul24 hi|lo <int32>", "d a b", [](Step& s) { s.write(product24(s)); }},
    {"mad24 hi|lo <int32>", "d a b c", [](Step& s) { s.write(sum(s, product24(s), s[3])); }},
    {"mad24 hi sat s32", "d a b c", [](Step& s) { s.write(sum(s, product24(s), s[3])); }},
    {"add|sub cc <long>", "d a b", [](Step& s) { add_with_carry(s, s[1], s[2]); }},
    {"addc|subc cc? <long>", "d a b", [](Step& s) { add_with_carry(s, s[1], s[2]); }},
    {"mad hi|lo cc <long>", "d a b c", [](Step& s) { add_with_carry(s, product(s), s[3]); }},
    {"madc hi|lo cc? <long>", "d a b c", [](Step& s) { add_with_carry(s, product(s), s[3]); }},
    {"div|rem <int>", "d a b", divide},
    {"neg s16|s32|s64", "d a", [](Step& s) { s.write(s.ir.CreateNeg(s[1])); }},
    {"abs s16|s32|s64", "d a", [](Step& s) { s.write(greatest(s, s[1], s.ir.CreateNeg(s[1]), true)); }},
    {"min <int>", "d a b", [](Step& s) { s.write(least(s, s[1], s[2], s.type().is_signed())); }},
    {"max <int>", "d a b", [](Step& s) { s.write(greatest(s, s[1], s[2], s.type().is_signed())); }},
    {"sad <int>", "d a b c", add_difference},
    {"dp4a <int32> <int32>", "d a b c", dot_product},
    {"dp2a hi|lo <int32> <int32>", "d a b c", dot_product},
};

}  // namespace

Part integer_forms() { return {integer_table, true}; }

}  // namespace lockstep::detail::ptx

// Comparisons, tests and selections.
#include "reals.hpp"

namespace lockstep::detail::ptx {
namespace {

CmpInst::Predicate real_predicate(const Step& s) {
  constexpr CmpInst::Predicate predicates[] = {
      CmpInst::FCMP_OEQ, CmpInst::FCMP_ONE, CmpInst::FCMP_OLT, CmpInst::FCMP_OLE, CmpInst::FCMP_OGT,
      CmpInst::FCMP_OGE, CmpInst::FCMP_UEQ, CmpInst::FCMP_UNE, CmpInst::FCMP_ULT, CmpInst::FCMP_ULE,
      CmpInst::FCMP_UGT, CmpInst::FCMP_UGE, CmpInst::FCMP_ORD, CmpInst::FCMP_UNO};
  return predicates[s.choice({"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num"})];
}

Value* compare(Step& s, unsigned element) {
  const DataType type = s.source_type();
  if (!type.is_real()) return s.ir.CreateICmp(integer_predicate(s, type.is_signed()), s[1], s[2]);
  return s.ir.CreateFCmp(real_predicate(s), read_real(s, 1, type, element), read_real(s, 2, type, element));
}

Value* with_third(Step& s, Value* outcome) {
  constexpr Instruction::BinaryOps operations[] = {Instruction::And, Instruction::Or, Instruction::Xor};
  const unsigned operation = s.choice({"and", "or", "xor"});
  if ((operation < 3) != (s.size() == 4)) s.fail("a fourth operand and one of .and, .or and .xor go together");
  return operation < 3 && s.size() == 4 ? s.ir.CreateBinOp(operations[operation], outcome, s.read(3, pred)) : outcome;
}

// The second result is the opposite, or that of a pair's upper halves.
void set_predicates(Step& s) {
  Value* outcome = compare(s, 0);
  Value* second = with_third(s, s.source_type().count == 2 ? compare(s, 1) : s.ir.CreateNot(outcome));
  s.write(with_third(s, outcome));
  s.write_second(second);
}

void set_value(Step& s) {
  const DataType type = s.type();
  const unsigned count = s.source_type().count, bits = type.width() / count;
  const int64_t truth = !type.is_real()                 ? -1
                        : type.kind == DataType::bfloat ? 0x3f80
                        : bits == 16                    ? 0x3c00
                                                        : 0x3f800000;
  Value* zero = s.ir.getIntN(bits, 0);
  SmallVector<Value*> parts;
  for (unsigned i = 0; i < count; ++i) {
    parts.push_back(s.ir.CreateSelect(with_third(s, compare(s, i)), like(zero, truth), zero));
  }
  s.write(concatenate(s, parts));
}

void select_by_sign(Step& s) {
  Value* takes_first = s.source_type().is_real()
                           ? s.ir.CreateFCmpOGE(read_real(s, 3, f32), ConstantFP::get(s.ir.getFloatTy(), 0))
                           : s.ir.CreateIsNotNeg(s[3]);
  s.write(s.ir.CreateSelect(takes_first, s.read(1, s.type()), s.read(2, s.type())));
}

// To PTX, a zero is normal.
void test_class(Step& s) {
  const FPClassTest classes[] = {fcFinite, fcInf, ~fcNan, fcNan, fcNormal | fcZero, fcSubnormal};
  s.write(s.ir.createIsFPClass(s[1], classes[s.choice({"finite", "infinite", "number", "notanumber", "normal"})]));
}

const Form comparison_table[] = {
    {"setp <compare> <logic>? <bits>|<int>", "p|q a b c?", set_predicates},
    {"setp <unordered> <logic>? ftz? f32|f64|<half>", "p|q a b c?", set_predicates},
    {"set <compare> <logic>? <int32>|f32|f16|bf16 <bits>|<int>", "d a b c?", set_value},
    {"set <unordered> <logic>? ftz? <int32>|u16|s16|f32|f16|bf16 f32|f64|f16|bf16", "d a b c?", set_value},
    {"set <unordered> <logic>? ftz? <int32>|f16x2|bf16x2 f16x2|bf16x2", "d a b c?", set_value},
    {"selp <value>", "d a b c", [](Step& s) { s.write(s.ir.CreateSelect(s.read(3, pred), s[1], s[2])); }},
    {"slct ftz? <value> s32|f32", "d a b c", select_by_sign},
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "p a", test_class},
};

}  // namespace

CmpInst::Predicate integer_predicate(const Step& s, bool is_signed) {
  constexpr CmpInst::Predicate predicates[] = {CmpInst::ICMP_ULT, CmpInst::ICMP_ULE, CmpInst::ICMP_UGT,
                                               CmpInst::ICMP_UGE};
  if (s.has("eq") || s.has("ne")) return s.has("eq") ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE;
  const unsigned place = s.choice({"lt", "le", "gt", "ge", "lo", "ls", "hi"});
  return is_signed && place < 4 ? ICmpInst::getSignedPredicate(predicates[place]) : predicates[place % 4];
}

Part comparison_forms() { return {comparison_table, true}; }

}  // namespace lockstep::detail::ptx

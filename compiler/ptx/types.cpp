#include "types.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace lockstep::detail::ptx {

Type* DataType::in_ir(LLVMContext& context) const {
  if (kind != real || bits < 32 || count != 1) return Type::getIntNTy(context, width());
  return bits == 32 ? Type::getFloatTy(context) : Type::getDoubleTy(context);
}

std::optional<DataType> type_named(StringRef modifier) {
  if (modifier == "pred") return pred;
  const unsigned count = modifier.consume_back("x2") ? 2 : 1;
  if (modifier == "e4m3" || modifier == "e5m2") return DataType{DataType::other_real, 8, count};
  if (modifier == "tf32") return DataType{DataType::other_real, 32, count};
  if (modifier == "bf16") return DataType{DataType::bfloat, 16, count};
  const auto kind = StringSwitch<std::optional<DataType::Kind>>(modifier.take_front())
                        .Case("b", DataType::untyped)
                        .Case("u", DataType::unsigned_integer)
                        .Case("s", DataType::signed_integer)
                        .Case("f", DataType::real)
                        .Default(std::nullopt);
  unsigned bits = 0;
  if (!kind || modifier.drop_front().getAsInteger(10, bits) || !isPowerOf2_32(bits) || bits > 128) return std::nullopt;
  if (kind == DataType::real && (bits < 16 || bits > 64)) return std::nullopt;
  return DataType{*kind, bits, count};
}

Value* reinterpret(IRBuilder<>& ir, Value* value, Type* type, bool is_signed) {
  if (value->getType() == type) return value;
  const DataLayout& layout = data_layout(*ir.GetInsertBlock()->getParent());
  const auto integer_for = [&](Type* other) { return ir.getIntNTy(layout.getTypeSizeInBits(other)); };
  value = ir.CreateBitOrPointerCast(value, integer_for(value->getType()));
  return ir.CreateBitOrPointerCast(ir.CreateIntCast(value, integer_for(type), is_signed), type);
}

}  // namespace lockstep::detail::ptx

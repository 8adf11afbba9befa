// The instructions of tensor cores.
#include "../table.hpp"
#include "compiler/tile_calls.hpp"

namespace lockstep::detail::ptx {
namespace {

// A list of registers, in the memory by which the calls pass it.
class RegisterList {
 public:
  RegisterList(Step& s, DataType type, unsigned count)
      : s_(s),
        type_(type.bits == 64 || (type.bits == 32 && type.kind == DataType::real) ? type : b32),
        element_(type_.in_ir(s.ir.getContext())),
        count_(count),
        memory_(s.names.make_variable(ArrayType::get(element_, count))) {}

  Value* memory() const { return memory_; }

  Value* read(unsigned operand) {
    const SmallVector<Value*> values = s_.read_list(operand, type_, count_);
    for (unsigned i = 0; i < count_; ++i) s_.ir.CreateStore(values[i], place(i));
    return memory_;
  }

  void write(unsigned operand) {
    SmallVector<Value*> values;
    for (unsigned i = 0; i < count_; ++i) values.push_back(s_.ir.CreateLoad(element_, place(i)));
    s_.write_list(operand, values);
  }

 private:
  Value* place(unsigned index) { return s_.ir.CreateConstInBoundsGEP1_32(element_, memory_, index); }

  Step& s_;
  DataType type_;
  Type* element_;
  unsigned count_;
  Value* memory_;
};

void call_for_tiles(Step& s, StringRef name, ArrayRef<Value*> arguments) {
  SmallVector<Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  Module& module = *s.ir.GetInsertBlock()->getModule();
  s.ir.CreateCall(module.getOrInsertFunction(name, FunctionType::get(s.ir.getVoidTy(), types, false)), arguments);
}

void multiply_tiles(Step& s) {
  unsigned m = 0, n = 0, k = 0;
  SmallVector<Value*> types;
  SmallVector<StringRef> layouts;
  for (StringRef modifier : s.modifiers()) {
    if (type_named(modifier)) types.push_back(s.ir.CreateGlobalString(modifier));
    if (modifier == "row" || modifier == "col") layouts.push_back(modifier);
    if (!modifier.consume_front("m")) continue;
    for (unsigned* size : {&m, &n, &k}) {
      modifier.consumeInteger(10, *size);
      modifier = modifier.substr(1);
    }
  }
  // The table takes modifiers in any order.
  if (s.type(1).bits != s.type(2).bits || s.type(1).bits > std::min(s.type(0).bits, s.type(3).bits)) {
    return s.fail("the types must be those of d, a, b and c, in that order");
  }
  const bool is_four_products = m == 8 && s.has("f16");
  if (!is_four_products && layouts.front() != "row") return s.fail("the layouts must be .row.col");

  const auto registers = [&](unsigned operand, unsigned elements) {
    const unsigned bits = s.type(operand).bits;
    return RegisterList(s, s.type(operand), (is_four_products ? 4 : 1) * elements * bits / std::max(32U, bits) / 32);
  };
  constexpr const char* variants[] = {"satfinite", "xor", "and", ""};
  RegisterList sum = registers(0, m * n);
  call_for_tiles(s, tile_calls::multiply,
                 {sum.memory(), registers(1, m * k).read(1), registers(2, k * n).read(2), registers(3, m * n).read(3),
                  types[0], types[1], types[2], types[3], s.ir.getInt32(m), s.ir.getInt32(n), s.ir.getInt32(k),
                  s.ir.CreateGlobalString(is_four_products ? (layouts[0] + "." + layouts[1]).str()
                                                           : variants[s.choice({"satfinite", "xor", "and"})])});
  sum.write(0);
}

void move_matrix_rows(Step& s) {
  const bool loads = s.opcode() == "ldmatrix";
  const unsigned count = 1U << s.choice({"x1", "x2", "x4"});
  RegisterList registers(s, b32, count);
  call_for_tiles(s, loads ? tile_calls::load_rows : tile_calls::store_rows,
                 {loads ? registers.memory() : registers.read(1), s.pointer(loads ? 1 : 0, s.space()),
                  s.ir.getInt32(count), s.ir.getInt32(s.has("trans") ? 1 : 0)});
  if (loads) registers.write(0);
}

void transpose_matrix(Step& s) {
  RegisterList matrix(s, b32, 1);
  call_for_tiles(s, tile_calls::transpose, matrix.read(1));
  matrix.write(0);
}

const Form tile_table[] = {
    {"mma sync aligned m8n8k4 row|col row|col f16|f32 f16 f16 f16|f32", "d a b c", multiply_tiles},
    {"mma sync aligned m16n8k8|m16n8k16 row col f16|f32 f16 f16 f16|f32", "d a b c", multiply_tiles},
    {"mma sync aligned m16n8k8|m16n8k16 row col f32 bf16 bf16 f32", "d a b c", multiply_tiles},
    {"mma sync aligned m16n8k4|m16n8k8 row col f32 tf32 tf32 f32", "d a b c", multiply_tiles},
    {"mma sync aligned m8n8k4|m16n8k4|m16n8k8|m16n8k16 row col rn? f64 f64 f64 f64", "d a b c", multiply_tiles},
    {"mma sync aligned m16n8k16|m16n8k32 row col f16|f32 e4m3|e5m2 e4m3|e5m2 f16|f32", "d a b c", multiply_tiles},
    {"mma sync aligned m8n8k16|m16n8k16|m16n8k32 row col satfinite? s32 s8|u8 s8|u8 s32", "d a b c", multiply_tiles},
    {"mma sync aligned m8n8k32|m16n8k32|m16n8k64 row col satfinite? s32 s4|u4 s4|u4 s32", "d a b c", multiply_tiles},
    {"mma sync aligned m8n8k128|m16n8k128|m16n8k256 row col s32 b1 b1 s32 xor|and popc", "d a b c", multiply_tiles},
    {"ldmatrix sync aligned m8n8 x1|x2|x4 trans? <shared>? b16", "d [row]", move_matrix_rows},
    {"stmatrix sync aligned m8n8 x1|x2|x4 trans? <shared>? b16", "[row] a", move_matrix_rows},
    {"movmatrix sync aligned m8n8 trans b16", "d a", transpose_matrix},
};

}  // namespace

Part tile_forms() { return {tile_table, false}; }

}  // namespace lockstep::detail::ptx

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

  // Any registers beyond the first `own` repeat those.
  void write(unsigned operand, unsigned own = UINT_MAX) {
    SmallVector<Value*> values;
    for (unsigned i = 0; i < count_; ++i) values.push_back(s_.ir.CreateLoad(element_, place(i % own)));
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

// From a modifier such as .m16n8k8.
std::array<unsigned, 3> shape_of(const Step& s) {
  std::array<unsigned, 3> sizes{};
  for (StringRef modifier : s.modifiers()) {
    if (!modifier.consume_front("m") || modifier == "ma") continue;
    for (unsigned& size : sizes) {
      modifier.consumeInteger(10, size);
      modifier = modifier.substr(1);
    }
  }
  return sizes;
}

SmallVector<StringRef> modifiers_that(const Step& s, bool (*are_wanted)(StringRef)) {
  SmallVector<StringRef> found;
  copy_if(s.modifiers(), std::back_inserter(found), are_wanted);
  return found;
}

bool is_type(StringRef modifier) { return type_named(modifier).has_value(); }
bool is_layout(StringRef modifier) { return modifier == "row" || modifier == "col"; }

StringRef variant_of(const Step& s) {
  constexpr const char* variants[] = {"satfinite", "xor", "and", ""};
  return variants[s.choice({"satfinite", "xor", "and"})];
}

// The registers and the types are those of d, a, b and c.
void call_for_product(Step& s, SmallVector<Value*> arguments, ArrayRef<StringRef> types, StringRef variant) {
  for (const StringRef type : types) arguments.push_back(s.ir.CreateGlobalString(type));
  for (const unsigned size : shape_of(s)) arguments.push_back(s.ir.getInt32(size));
  arguments.push_back(s.ir.CreateGlobalString(variant));
  call_for_tiles(s, tile_calls::multiply, arguments);
}

void multiply_tiles(Step& s) {
  const auto [m, n, k] = shape_of(s);
  const SmallVector<StringRef> layouts = modifiers_that(s, is_layout);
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
  RegisterList sum = registers(0, m * n);
  call_for_product(
      s, {sum.memory(), registers(1, m * k).read(1), registers(2, k * n).read(2), registers(3, m * n).read(3)},
      modifiers_that(s, is_type), is_four_products ? (layouts[0] + "." + layouts[1]).str() : variant_of(s).str());
  sum.write(0);
}

// One of WMMA's operands: 'a', 'b' or 'c'.
struct Fragment {
  Fragment(const Step& s, char operand, StringRef name) : operand(operand), name(name) {
    const auto [m, n, k] = shape_of(s);
    rows = operand == 'b' ? k : m;
    columns = operand == 'a' ? k : n;
    // A shape's k tells which types it has.
    const StringRef factors = k == 16   ? " f16 bf16 s8 u8 "
                              : k == 8  ? " tf32 "
                              : k == 4  ? " f64 "
                              : k == 32 ? " s4 u4 "
                                        : " b1 ";
    const StringRef sums = k == 16 ? " f16 f32 s32 " : k == 8 ? " f32 " : k == 4 ? " f64 " : " s32 ";
    exists = (operand == 'c' ? sums : factors).contains((" " + name + " ").str());
  }

  unsigned own_registers() const { return rows * columns * type.bits / std::max(32U, type.bits) / 32; }
  RegisterList registers(Step& s) const { return {s, type, operand != 'c' && name == "f16" ? 8 : own_registers()}; }

  char operand;
  StringRef name;
  DataType type = type_named(name).value_or(b32);
  unsigned rows, columns;
  bool exists;
};

void move_fragment(Step& s) {
  const bool loads = s.has("load"), is_row_major = s.has("row");
  const Fragment fragment(s, "abc"[s.choice({"a", "b"})], modifiers_that(s, is_type).front());
  if (!fragment.exists || (fragment.type.bits < 8 && is_row_major != (fragment.operand == 'a')))
    return s.fail("no fragment has this shape, type and layout");
  Value* stride = s.size() == 3 ? s.word(2) : s.ir.getInt32(is_row_major ? fragment.columns : fragment.rows);
  stride = s.ir.CreateMul(s.ir.CreateZExt(stride, s.ir.getInt64Ty()), s.ir.getInt64(fragment.type.bits));
  RegisterList registers = fragment.registers(s);
  const auto [m, n, k] = shape_of(s);
  call_for_tiles(s, loads ? tile_calls::load : tile_calls::store,
                 {loads ? registers.memory() : registers.read(1), s.pointer(loads ? 1 : 0, s.space()),
                  s.ir.CreateLShr(stride, 3), s.ir.CreateGlobalString(fragment.name), s.ir.getInt32(fragment.operand),
                  s.ir.getInt32(m), s.ir.getInt32(n), s.ir.getInt32(k), s.ir.getInt32(is_row_major ? 1 : 0)});
  if (loads) registers.write(0, fragment.own_registers());
}

// The layouts played their part when the fragments were loaded.
void multiply_fragments(Step& s) {
  SmallVector<StringRef> types = modifiers_that(s, is_type);
  if (types.size() == 2) types.insert(types.begin() + 1, 2, "f16");
  const Fragment d(s, 'c', types[0]), a(s, 'a', types[1]), b(s, 'b', types[2]), c(s, 'c', types[3]);
  const bool sums_suit = a.name == "f16" ? d.type.is_real() && c.type.is_real()
                                         : d.name == c.name && d.name != "f16" && d.type.is_real() == a.type.is_real();
  const bool variant_suits = s.has("popc") == (a.name == "b1") && !(s.has("satfinite") && a.type.is_real());
  if (!d.exists || !a.exists || !c.exists || a.name != b.name || !sums_suit || !variant_suits)
    return s.fail("no product has this shape and these types");
  RegisterList sum = d.registers(s);
  call_for_product(s, {sum.memory(), a.registers(s).read(1), b.registers(s).read(2), c.registers(s).read(3)}, types,
                   variant_of(s));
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
    {"wmma load a|b|c sync aligned row|col <shape> global|<shared>? <sum>|<factor>", "d [a] stride?", move_fragment},
    {"wmma store d sync aligned row|col <shape> global|<shared>? <sum>", "[a] b stride?", move_fragment},
    {"wmma mma sync aligned row|col row|col <shape> f16|f32 f16|f32", "d a b c", multiply_fragments},
    {"wmma mma sync aligned row|col row|col <shape> rn|satfinite? <sum> <factor> <factor> <sum>", "d a b c",
     multiply_fragments},
    {"wmma mma xor|and popc sync aligned row col m8n8k128 s32 b1 b1 s32", "d a b c", multiply_fragments},
    {"ldmatrix sync aligned m8n8 x1|x2|x4 trans? <shared>? b16", "d [row]", move_matrix_rows},
    {"stmatrix sync aligned m8n8 x1|x2|x4 trans? <shared>? b16", "[row] a", move_matrix_rows},
    {"movmatrix sync aligned m8n8 trans b16", "d a", transpose_matrix},
};

}  // namespace

Part tile_forms() { return {tile_table, false}; }

}  // namespace lockstep::detail::ptx

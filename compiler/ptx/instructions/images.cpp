// Textures and surfaces, through their objects.
#include "arithmetic.hpp"

namespace lockstep::detail::ptx {
namespace {

// What `[object, {layer, x, y, z}]` gives. The coordinates that it lacks are zeros.
struct Place {
  Value *object, *layer;
  SmallVector<Value*, 3> axes;
  unsigned dimensions;
};

constexpr StringLiteral geometries[] = {"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"};

StringRef geometry_of(const Step& s) {
  return *find_if(geometries, [&](StringRef name) { return s.has(name); });
}

std::optional<Place> read_place(Step& s, unsigned index, DataType type) {
  const StringRef geometry = geometry_of(s);
  const unsigned layers = geometry.starts_with("a") ? 1 : 0;
  const unsigned axes = geometry.ends_with("1d") ? 1 : geometry.ends_with("2d") ? 2 : 3;
  const std::vector<Operand>& parts = s.operand(index).parts;
  const std::vector<Operand> given = s.elements(parts.back());
  if (s.target.library_function("fetch_texel") == nullptr) {
    s.fail("only a module has textures and surfaces. In C++, call tex2D and its kin");
  } else if (parts.size() != 2 || given.size() != PowerOf2Ceil(layers + axes)) {
    s.fail("the brackets must hold an object and " + Twine(PowerOf2Ceil(layers + axes)) + " coordinates");
  } else {
    Place place{s.read(parts[0], b64), s.read(layers != 0 ? given[0] : Operand(), b32), {}, axes};
    for (unsigned axis = 0; axis < 3; ++axis)
      place.axes.push_back(s.read(axis < axes ? given[layers + axis] : Operand(), type));
    return place;
  }
  return std::nullopt;
}

Value* sixteen_bytes(Step& s) { return s.names.make_variable(ArrayType::get(s.ir.getInt64Ty(), 2)); }

void write_elements(Step& s, Value* memory, unsigned count) {
  Type* type = s.type().in_ir(s.ir.getContext());
  SmallVector<Value*> values;
  for (unsigned i = 0; i < count; ++i)
    values.push_back(s.ir.CreateLoad(type, s.ir.CreateConstGEP1_32(type, memory, i)));
  s.write_list(0, values);
}

// As the library takes them: the level, or two gradients of three floats.
Value* choice_of_level(Step& s, unsigned dimensions) {
  Value* floats = s.names.make_variable(ArrayType::get(s.ir.getFloatTy(), 6));
  for (unsigned index = 2; index < s.size(); ++index) {
    const SmallVector<Value*> given = s.read_list(index, f32, s.has("grad") ? PowerOf2Ceil(dimensions) : 1);
    for (unsigned axis = 0; axis < std::min<size_t>(given.size(), 3); ++axis)
      s.ir.CreateStore(given[axis], s.ir.CreateConstGEP1_32(s.ir.getFloatTy(), floats, 3 * (index - 2) + axis));
  }
  return floats;
}

void sample_texture(Step& s) {
  const std::optional<Place> place = read_place(s, 1, s.source_type());
  if (!place) return;
  Value *texel = sixteen_bytes(s), *x = place->axes[0], *y = place->axes[1];
  if (s.opcode() == "tld4") {
    s.call("gather_texels", {texel, place->object, x, y, s.ir.getInt32(s.choice({"r", "g", "b"}))});
  } else if (s.source_type().is_real()) {
    constexpr const char* kinds[] = {"sample_level_", "sample_grad_", "sample_base_"};
    s.call(kinds[s.choice({"level", "grad"})] + geometry_of(s),
           {texel, s.ir.getInt1(s.type().is_real()), place->object, x, y, place->axes[2], place->layer,
            choice_of_level(s, place->dimensions)});
  } else {
    s.call("fetch_texel", {texel, place->object, x});
  }
  write_elements(s, texel, 4);
}

void access_surface(Step& s) {
  const bool loads = s.opcode() == "suld";
  const unsigned count = s.has("v4") ? 4 : s.has("v2") ? 2 : 1, bytes = count * s.type().bits / 8;
  if (bytes > 16) return s.fail("it moves more than 16 bytes");
  const std::optional<Place> place = read_place(s, loads ? 1 : 0, b32);
  if (!place) return;
  Value* memory = sixteen_bytes(s);
  if (!loads) s.ir.CreateAlignedStore(concatenate(s, s.read_list(1, s.type(), count)), memory, Align(8));
  // The modes are in the order of cudaSurfaceBoundaryMode.
  s.call("access_surface_" + Twine(bytes),
         {memory, s.ir.getInt1(loads), place->object, place->axes[0], place->axes[1],
          s.has("3d") ? place->axes[2] : place->layer, s.ir.getInt32(s.choice({"zero", "clamp"}))});
  if (loads) write_elements(s, memory, count);
}

const Form image_table[] = {
    {"tex 1d v4 <int32>|f32 s32", "d [a]", sample_texture},
    {"tex base? <geometry> v4 <int32>|f32 f32", "d [a]", sample_texture},
    {"tex level <geometry> v4 <int32>|f32 f32", "d [a] level", sample_texture},
    {"tex grad <geometry> v4 <int32>|f32 f32", "d [a] along_x along_y", sample_texture},
    {"tld4 r|g|b|a 2d v4 <int32>|f32 f32", "d [a]", sample_texture},
    {"suld b 1d|2d|3d|a1d|a2d v2|v4? b8|<bits> trap|clamp|zero", "d [a]", access_surface},
    {"sust b 1d|2d|3d|a1d|a2d v2|v4? b8|<bits> trap|clamp|zero", "[a] b", access_surface},
};

}  // namespace

Part image_forms() { return {image_table, false}; }

}  // namespace lockstep::detail::ptx

#include "fragments.hpp"

namespace lockstep::detail::tiles {

Element element_named(StringRef name) {
  constexpr std::pair<StringLiteral, Element> elements[] = {
      {"f64", {Element::f64, 64}},
      {"f32", {Element::f32, 32}},
      {"tf32", {Element::tf32, 32}},
      {"f16", {Element::f16, 16}},
      {"bf16", {Element::bf16, 16}},
      {"e4m3", {Element::e4m3, 8}},
      {"e5m2", {Element::e5m2, 8}},
      {"s32", {Element::signed_integer, 32}},
      {"s8", {Element::signed_integer, 8}},
      {"u8", {Element::unsigned_integer, 8}},
      {"s4", {Element::signed_integer, 4}},
      {"u4", {Element::unsigned_integer, 4}},
      {"b1", {Element::bit, 1}},
  };
  for (const auto& [known, element] : elements) {
    if (name == known) return element;
  }
  report_fatal_error("lockstep: a tile cannot hold '" + name + "'", false);
}

Type* Fragment::register_type(LLVMContext& context) const {
  if (element.kind == Element::f64) return Type::getDoubleTy(context);
  return element.bits == 32 && !element.is_integer() ? Type::getFloatTy(context) : Type::getInt32Ty(context);
}

SmallVector<Type*> Fragment::register_types(LLVMContext& context) const {
  return SmallVector<Type*>(blocks_down() * blocks_along() * registers_per_block(), register_type(context));
}

// The instructions take 16 lines of the left factor and of the sum at a time, and 8 of the right factor.
unsigned Fragment::first_register(unsigned down, unsigned along) const {
  const unsigned together = role == right ? 1 : std::min(2U, blocks_down());
  return ((down / together * blocks_along() + along) * together + down % together) * registers_per_block();
}

Spot spot_in_factor(unsigned lane, unsigned element, bool holds_line) {
  const unsigned product = lane / 4 % 4, upper = lane / 16 * 4;
  return holds_line ? Spot{product, upper + lane % 4, element} : Spot{product, upper + element, lane % 4};
}

Spot spot_in_sum(unsigned lane, unsigned element, Element type) {
  if (type.kind == Element::f16) return spot_in_factor(lane, element, true);
  return {lane / 4 % 4, lane / 16 * 4 + (lane & 1) + (element & 2), (lane & 2) + (element & 5)};
}

StringRef text_in(const CallInst& call, unsigned index) {
  StringRef characters;
  getConstantStringInfo(call.getArgOperand(index), characters);
  return characters;
}

std::pair<Fragment, bool> moved_by(const CallInst& call) {
  const Shape shape{number_in(call, 5), number_in(call, 6), number_in(call, 7)};
  const unsigned operand = number_in(call, 4);
  const Element element = element_named(text_in(call, 3));
  const bool has_rows_for_lines = operand == 'a' || (operand == 'c' && !shape.is_transposed());
  return {operand == 'a'   ? shape.a(element)
          : operand == 'b' ? shape.b(element)
                           : shape.c(element),
          has_rows_for_lines != (number_in(call, 8) != 0)};
}

std::optional<QuadPairProduct> quad_pair_product_of(const CallInst& call) {
  const StringRef variant = text_in(call, 11);
  if (!variant.contains('.')) return std::nullopt;
  return {{variant.starts_with("row"), variant.ends_with("row"), element_named(text_in(call, 7)),
           element_named(text_in(call, 4))}};
}

std::pair<Product, bool> product_of(const CallInst& call) {
  const auto element = [&](unsigned operand) { return element_named(text_in(call, 4 + operand)); };
  const Shape shape{number_in(call, 8), number_in(call, 9), number_in(call, 10)};
  const StringRef variant = text_in(call, 11);
  Product product{shape.a(element(1)), shape.b(element(2)), shape.c(element(3)), shape.c(element(0)),
                  variant == "satfinite" ? Product::saturated
                  : variant == "and"     ? Product::common_bits
                                         : Product::plain};
  if (shape.is_transposed()) std::swap(product.left, product.right);
  return {product, shape.is_transposed()};
}

}  // namespace lockstep::detail::tiles

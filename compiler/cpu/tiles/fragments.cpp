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

}  // namespace lockstep::detail::tiles

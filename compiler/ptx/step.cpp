#include "step.hpp"

namespace lockstep::detail::ptx {

unsigned Step::choice(std::initializer_list<StringRef> modifiers) const {
  return find_if(modifiers, [&](StringRef modifier) { return has(modifier); }) - modifiers.begin();
}

DataType Step::type(unsigned index) const {
  for (const std::string& modifier : modifiers()) {
    if (const std::optional<DataType> named = type_named(modifier); named && index-- == 0) return *named;
  }
  return b32;
}

DataType Step::source_type() const {
  for (const std::string& modifier : reverse(modifiers())) {
    if (const std::optional<DataType> named = type_named(modifier)) return *named;
  }
  return b32;
}

Space Step::space() const {
  for (const StringRef modifier : modifiers()) {
    if (modifier == "global") return Space::global;
    if (modifier.starts_with("shared")) return Space::shared;
    if (modifier == "const") return Space::constant;
    if (modifier == "local") return Space::local;
    if (modifier.starts_with("param")) return Space::parameter;
  }
  return Space::generic;
}

void Step::end_block(function_ref<void()> make) {
  BasicBlock* block = ir.GetInsertBlock();
  BasicBlock* rest = block->splitBasicBlock(ir.GetInsertPoint());
  block->getTerminator()->eraseFromParent();
  ir.SetInsertPoint(block);
  make();
  ir.SetInsertPoint(rest, rest->begin());
}

void Step::fail(const Twine& reason) {
  if (failure_.empty()) failure_ = reason.str();
}

}  // namespace lockstep::detail::ptx

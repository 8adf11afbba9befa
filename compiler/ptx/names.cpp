#include "names.hpp"

namespace lockstep::detail::ptx {

bool declares(const Declaration& declaration, StringRef name) {
  if (!declaration.range) return name == declaration.name;
  uint64_t index = 0;
  return name.consume_front(declaration.name) && !name.getAsInteger(10, index) && index < *declaration.range;
}

Names::Names(Function& function, Target& target, ArrayRef<const Statement*> statements)
    : function_(function), target_(target), scopes_(1), current_(&scopes_.front()) {
  Braces* scope = current_;
  for (const Statement* statement : statements) {
    if (statement->kind == Statement::open_scope) {
      scopes_.emplace_back().outer = scope;
      scope = &scopes_.back();
    } else if (statement->kind == Statement::close_scope && scope->outer != nullptr) {
      scope = scope->outer;
    } else if (statement->kind == Statement::label && !scope->labels.contains(statement->name)) {
      scope->labels[statement->name] = BasicBlock::Create(function.getContext(), statement->name, &function);
    }
  }
}

void Names::pass(const Statement& statement) {
  if (statement.kind == Statement::open_scope) current_ = &scopes_[++opened_];
  if (statement.kind == Statement::close_scope && current_->outer != nullptr) current_ = current_->outer;
  for (const Declaration& declaration : statement.declarations) current_->declared.push_back({&declaration, {}});
}

Names::Declared* Names::find_declared(StringRef name) {
  for (Braces* scope = current_; scope != nullptr; scope = scope->outer) {
    for (Declared& declared : reverse(scope->declared)) {
      if (declares(*declared.declaration, name)) return &declared;
    }
  }
  return nullptr;
}

Register Names::find_register(StringRef name) {
  if (operands_.contains(name)) return operands_[name];
  Declared* declared = find_declared(name);
  if (declared == nullptr || declared->declaration->space) return {};
  Register& found = declared->registers[name];
  while (found.size() < declared->declaration->elements) {
    found.push_back(make_variable(declared->declaration->type.in_ir(function_.getContext())));
  }
  return found;
}

std::optional<Symbol> Names::find_symbol(IRBuilder<>& ir, StringRef name) {
  Declared* declared = find_declared(name);
  if (declared == nullptr) return target_.find_symbol(ir, name);
  const Declaration& source = *declared->declaration;
  if (!source.space) return std::nullopt;
  if (source.space == Space::shared) {
    if (declared->shared.empty()) declared->shared = target_.add_shared_variable(name, source.bytes, source.alignment);
    return target_.find_symbol(ir, declared->shared);
  }
  if (declared->local == nullptr) {
    BasicBlock& entry = function_.getEntryBlock();
    declared->local = IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(ir.getInt8Ty(), source.bytes));
    declared->local->setAlignment(source.alignment);
  }
  return Symbol{Space::local, declared->local};
}

BasicBlock* Names::find_label(StringRef name) const {
  for (const Braces* scope = current_; scope != nullptr; scope = scope->outer) {
    if (BasicBlock* block = scope->labels.lookup(name)) return block;
  }
  return nullptr;
}

AllocaInst* Names::carry() {
  if (carry_ == nullptr) carry_ = make_variable(Type::getInt1Ty(function_.getContext()));
  return carry_;
}

AllocaInst* Names::make_variable(Type* type) {
  BasicBlock& entry = function_.getEntryBlock();
  IRBuilder<> ir(&entry, entry.begin());
  ir.SetCurrentDebugLocation({});
  AllocaInst* variable = ir.CreateAlloca(type);
  ir.SetInsertPoint(&entry, std::next(variable->getIterator()));
  ir.SetCurrentDebugLocation({});
  ir.CreateStore(Constant::getNullValue(type), variable);
  return variable;
}

}  // namespace lockstep::detail::ptx

#include "names.hpp"

#include <llvm/ADT/StringExtras.h>

namespace lockstep::detail::ptx {

bool declares(const Declaration& declaration, StringRef name) {
  if (!declaration.range) return name == declaration.name;
  uint64_t index = 0;
  return name.consume_front(declaration.name) && !name.getAsInteger(10, index) && index < *declaration.range;
}

Names::Names(Function& function, Target& target, ArrayRef<const Statement*> statements, Globals* globals)
    : function_(function), target_(target), globals_(globals), scopes_(1), current_(&scopes_.front()) {
  Braces* scope = current_;
  for (const Statement* statement : statements) {
    if (statement->kind == Statement::open_scope) {
      scopes_.emplace_back().outer = scope;
      scope = &scopes_.back();
    } else if (statement->kind == Statement::close_scope && scope->outer != nullptr) {
      scope = scope->outer;
    } else if (statement->kind == Statement::label && !scope->labels.contains(statement->name)) {
      scope->labels[statement->name] = BasicBlock::Create(function.getContext(), statement->name, &function);
    } else if (statement->kind == Statement::targets || statement->kind == Statement::prototype) {
      scope->descriptions[statement->name] = statement;
    }
  }
}

std::optional<std::string> Names::pass(const Statement& statement) {
  if (statement.kind == Statement::open_scope) current_ = &scopes_[++opened_];
  if (statement.kind == Statement::close_scope && current_->outer != nullptr) current_ = current_->outer;
  for (const Declaration& declaration : statement.declarations) {
    if (auto failure = declare(declaration)) return failure;
  }
  return std::nullopt;
}

std::optional<std::string> Names::declare(const Declaration& declaration, Value* memory) {
  Declared& declared = (declaration.range ? current_->ranges : current_->declared)[declaration.name];
  // One asm statement may be inlined twice into a function.
  if (declared.declaration != nullptr && globals_ != nullptr) return "'" + declaration.name + "' is declared twice";
  const bool is_of_module =
      declaration.space == Space::global || declaration.space == Space::constant || declaration.linkage != Linkage::own;
  if (is_of_module && globals_ == nullptr) return "an asm statement can declare no variable of the whole program";
  const bool outlives_thread = declaration.space == Space::shared || (is_of_module && declaration.space);
  if (outlives_thread && globals_ != nullptr) memory = globals_->add_variable(declaration);
  declared = {&declaration, memory};
  return std::nullopt;
}

Names::Declared* Names::find_declared(StringRef name) {
  for (Braces* scope = current_; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->declared.find(name); found != scope->declared.end()) return &found->second;
    // A range's own name may end in digits too. Its count has at most seven.
    for (size_t digits = 1; digits <= 7 && digits < name.size() && isDigit(name[name.size() - digits]); ++digits) {
      const auto found = scope->ranges.find(name.drop_back(digits));
      if (found != scope->ranges.end() && declares(*found->second.declaration, name)) return &found->second;
    }
  }
  return nullptr;
}

const Declaration* Names::find_declaration(StringRef name) {
  const Declared* declared = find_declared(name);
  return declared != nullptr ? declared->declaration : nullptr;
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

const Global* Names::find_global(StringRef name) {
  return globals_ != nullptr && find_declared(name) == nullptr ? globals_->find(name) : nullptr;
}

IRBuilder<> Names::at_start() const { return {&function_.getEntryBlock(), function_.getEntryBlock().begin()}; }

// Each shared variable has one pointer, so that all its addresses are seen to come from that.
Value* Names::address_of(Value* variable) {
  const auto* global = dyn_cast<GlobalVariable>(variable);
  if (global == nullptr || !global->isThreadLocal()) return variable;
  Value*& address = shared_addresses_[variable];
  if (address == nullptr) address = at_start().CreateThreadLocalAddress(variable);
  return address;
}

std::optional<Symbol> Names::find_symbol(IRBuilder<>& ir, StringRef name) {
  Declared* declared = find_declared(name);
  if (declared == nullptr && globals_ == nullptr) return target_.find_symbol(ir, name);
  if (declared == nullptr) {
    const Global* global = globals_->find(name);
    if (global == nullptr || global->is_kernel()) return std::nullopt;
    return Symbol{global->space(), address_of(global->value)};
  }
  const Declaration& source = *declared->declaration;
  if (!source.space) return std::nullopt;
  if (source.space == Space::shared && globals_ == nullptr) {
    if (declared->shared.empty()) declared->shared = target_.add_shared_variable(name, source.bytes, source.alignment);
    return target_.find_symbol(ir, declared->shared);
  }
  if (declared->memory == nullptr) {
    AllocaInst* variable = at_start().CreateAlloca(ArrayType::get(ir.getInt8Ty(), source.bytes));
    variable->setAlignment(source.alignment);
    declared->memory = variable;
  }
  return Symbol{*source.space, address_of(declared->memory)};
}

const Statement* Names::find_description(StringRef name) const {
  for (const Braces* scope = current_; scope != nullptr; scope = scope->outer) {
    if (const Statement* statement = scope->descriptions.lookup(name)) return statement;
  }
  return nullptr;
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

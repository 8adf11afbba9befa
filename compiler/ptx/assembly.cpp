#include "assembly.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Verifier.h>

#include "compiler/marks.hpp"
#include "lower.hpp"

namespace lockstep::detail::ptx {
namespace {

// LLVM doubles each dollar sign, and C++ may double a percent sign.
std::string as_written(StringRef text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    plain += text[i] == '\r' ? '\n' : text[i];
    if (text.substr(i).starts_with("$$") || text.substr(i).starts_with("%%")) ++i;
  }
  return plain;
}

SmallVector<Type*> result_types(const CallInst& call) {
  if (call.getType()->isVoidTy()) return {};
  return call.getType()->isStructTy() ? SmallVector<Type*>(call.getType()->subtypes())
                                      : SmallVector<Type*>{call.getType()};
}

// Makes a register of each operand, named %0 and so on, and gives those of the results.
SmallVector<AllocaInst*> bind_operands(const CallInst& call, const Context& context) {
  const SmallVector<Type*> types = result_types(call);
  SmallVector<AllocaInst*> all;
  context.names.unbind_all();
  for (const InlineAsm::ConstraintInfo& operand : cast<InlineAsm>(call.getCalledOperand())->ParseConstraints()) {
    if (operand.Type == InlineAsm::isClobber) continue;
    Value* given = all.size() < types.size() ? Constant::getNullValue(types[all.size()])
                                             : call.getArgOperand(all.size() - types.size());
    size_t tied = 0;
    const bool is_tied = !StringRef(operand.Codes[0]).getAsInteger(10, tied) && tied < types.size();
    AllocaInst* variable = is_tied ? all[tied] : context.names.make_variable(given->getType());
    context.ir.CreateStore(reinterpret(context.ir, given, variable->getAllocatedType()), variable);
    context.names.bind("%" + std::to_string(all.size()), variable);
    all.push_back(variable);
  }
  all.resize(types.size());
  return all;
}

Value* gather(IRBuilder<>& ir, Type* type, ArrayRef<AllocaInst*> results) {
  Value* whole = PoisonValue::get(type);
  for (const auto& [index, variable] : enumerate(results)) {
    Value* value = ir.CreateLoad(variable->getAllocatedType(), variable);
    whole = type->isStructTy() ? ir.CreateInsertValue(whole, value, index) : value;
  }
  return whole;
}

void lower_call(CallInst& call, const Assembly& assembly, const Context& context) {
  IRBuilder<>& ir = context.ir;
  const SmallVector<AllocaInst*> results = bind_operands(call, context);
  if (!assembly.error.empty()) refuse(ir, assembly.place, assembly.error);
  for (const Statement& statement : assembly.statements) {
    if (const auto failure = lower(context, statement)) refuse(ir, assembly.place, *failure);
  }
  // With no instruction, it is there as a fence to the compiler.
  const StringRef constraints = cast<InlineAsm>(call.getCalledOperand())->getConstraintString();
  if (assembly.statements.empty() && constraints.contains("~{memory}")) {
    ir.CreateCall(InlineAsm::get(FunctionType::get(ir.getVoidTy(), false), "", "~{memory}", true));
  }
  if (!call.use_empty()) call.replaceAllUsesWith(gather(ir, call.getType(), results));
  call.eraseFromParent();
}

// A branch to another asm statement may pass over C++ whose value is then missing.
void refuse_if_broken(Function& function, StringRef place) {
  if (!verifyFunction(function)) return;
  for (BasicBlock& block : function) block.dropAllReferences();
  while (!function.empty()) function.begin()->eraseFromParent();
  IRBuilder<> ir(BasicBlock::Create(function.getContext(), "", &function));
  refuse(ir, place, "a PTX branch leads into the middle of a C++ statement");
  ir.CreateUnreachable();
}

}  // namespace

const Assembly* Assemblies::of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr || !call->isInlineAsm()) return nullptr;
  StringRef text = cast<InlineAsm>(call->getCalledOperand())->getAsmString();
  if (!text.consume_front(marks::ptx)) return nullptr;
  const auto [entry, is_new] = known_.try_emplace(call->getCalledOperand());
  Assembly& assembly = entry->second;
  if (!is_new) return &assembly;
  const std::string plain = as_written(text);
  auto [place, body] = StringRef(plain).split('\n');
  assembly.place = place;
  if (body.consume_front(marks::ptx_error)) {
    assembly.error = body;
  } else if (Error error = parse(body).moveInto(assembly.statements)) {
    assembly.error = toString(std::move(error));
  }
  return &assembly;
}

SmallVector<CallInst*> Assemblies::calls_in(Function& function) {
  SmallVector<CallInst*> calls = instructions_of<CallInst>(function);
  erase_if(calls, [&](const CallInst* call) { return of(*call) == nullptr; });
  return calls;
}

std::vector<const Statement*> Assemblies::statements_in(Function& function) {
  std::vector<const Statement*> statements;
  for (const CallInst* call : calls_in(function)) append_range(statements, make_pointer_range(of(*call)->statements));
  return statements;
}

void read_inline_assembly(Module& device, Target& target) {
  Assemblies assemblies;
  const bool has_counts = any_of(device, [&](Function& function) {
    return any_of(assemblies.statements_in(function), [](const Statement* each) { return is_counted_barrier(*each); });
  });
  inline_open_functions(device, target, assemblies);
  for (Function& function : device) {
    const SmallVector<CallInst*> calls = assemblies.calls_in(function);
    if (calls.empty()) continue;
    Names names(function, target, assemblies.statements_in(function));
    std::string labelled;
    for (CallInst* call : calls) {
      const Assembly& assembly = *assemblies.of(*call);
      if (any_of(assembly.statements, [](const Statement& each) { return each.kind == Statement::label; })) {
        labelled = assembly.place;
      }
      IRBuilder<> ir(call);
      const bool is_volatile = cast<InlineAsm>(call->getCalledOperand())->hasSideEffects();
      lower_call(*call, assembly, {ir, target, names, is_volatile, function.hasFnAttribute(marks::kernel), has_counts});
    }
    if (!labelled.empty()) refuse_if_broken(function, labelled);
  }
}

}  // namespace lockstep::detail::ptx

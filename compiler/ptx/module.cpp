#include "module.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include "compiler/marks.hpp"
#include "exits.hpp"
#include "lower.hpp"
#include "restore.hpp"
#include "signatures.hpp"

namespace lockstep::detail::ptx {
namespace {

constexpr uint64_t most_argument_bytes = 32764;
constexpr size_t most_faults = 20;

class Definition {
 public:
  Definition(const Routine& routine, Function& function, Target& target, Globals& globals, Faults& faults)
      : routine_(routine),
        function_(function),
        target_(target),
        faults_(faults),
        ir_(BasicBlock::Create(function.getContext(), "", &function)),
        names_(function, target, to_vector(make_pointer_range(routine.body)), &globals) {}

  void lower_body(bool has_counted_barriers) {
    BasicBlock* end = BasicBlock::Create(function_.getContext(), "", &function_);
    ir_.SetInsertPoint(ir_.CreateBr(end));
    routine_.is_kernel ? unpack_arguments() : receive_arguments();
    IRBuilder<> at_end(end);
    give_results(at_end);
    const Context context{ir_, target_, names_, true, routine_.is_kernel, has_counted_barriers, end};
    for (const Statement& statement : routine_.body) {
      if (faults_.size() >= most_faults) return;
      note(statement.line, lower(context, statement));
    }
  }

  // Once it is known which parameters are pointers. See compiler/marks.hpp.
  void describe_kernel() {
    LLVMContext& context = function_.getContext();
    const auto number = [&](uint64_t value) { return ConstantAsMetadata::get(ir_.getInt64(value)); };
    DenseSet<uint64_t> pointers;
    for (const LoadInst* load : instructions_of<LoadInst>(function_)) {
      int64_t offset = 0;
      const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, data_layout(function_));
      if (base == function_.getArg(0) && load->getType()->isPointerTy()) pointers.insert(offset);
    }
    SmallVector<Metadata*> fields(marks::first_parameter);
    SmallVector<std::string> types;
    for (const auto& [parameter, offset] : zip(routine_.signature.parameters, offsets_)) {
      const bool is_pointer = travels_by_value(parameter) && pointers.contains(offset);
      fields.push_back(MDNode::get(context, {number(offset), number(parameter.bytes),
                                             number(parameter.alignment.value()), number(is_pointer), number(0)}));
      types.push_back(is_pointer ? "void *" : "char[" + utostr(parameter.bytes) + "]");
    }
    fields[marks::signature] = MDString::get(context, demangle(routine_.name));
    fields[marks::parameter_types] = MDString::get(context, "(" + join(types, ", ") + ")");
    fields[marks::thread_limit] = number(routine_.thread_limit);
    fields[marks::resident_blocks] = number(routine_.resident_blocks);
    fields[marks::argument_bytes] = number(argument_bytes_);
    function_.setMetadata(marks::description, MDNode::get(context, fields));
    function_.addFnAttr(marks::kernel, routine_.name + "#0");
  }

 private:
  void note(unsigned line, const std::optional<std::string>& failure) {
    if (failure) faults_.push_back({line, *failure});
  }

  // The .param variable, or the register's. Null after a fault.
  Value* declare(const Declaration& parameter, Value* memory = nullptr) {
    const std::optional<std::string> failure = names_.declare(parameter, memory);
    note(parameter.line, failure);
    if (failure) return nullptr;
    const std::optional<Symbol> symbol = names_.find_symbol(ir_, parameter.name);
    return symbol ? symbol->pointer : names_.find_register(parameter.name).front();
  }

  void unpack_arguments() {
    for (const Declaration& parameter : routine_.signature.parameters) {
      const uint64_t offset = offsets_.emplace_back(alignTo(argument_bytes_, parameter.alignment));
      argument_bytes_ = offset + parameter.bytes;
      if (!parameter.space || parameter.bytes == 0)
        return note(parameter.line, "a kernel's parameter must be .param, and have a size");
      if (argument_bytes_ > most_argument_bytes)
        return note(parameter.line, "a kernel's parameters have more than 32764 bytes");
      Value* place = declare(parameter);
      if (place == nullptr) return;
      // The buffer begins on a cache line.
      ir_.CreateMemCpy(place, parameter.alignment,
                       ir_.CreateConstInBoundsGEP1_64(ir_.getInt8Ty(), function_.getArg(0), offset),
                       commonAlignment(Align(64), offset), parameter.bytes);
    }
  }

  void receive_arguments() {
    Argument* argument = function_.arg_begin();
    for (const Declaration& result : routine_.signature.results) {
      results_.emplace_back(declare(result), travels_by_value(result) ? nullptr : argument++);
    }
    for (const Declaration& parameter : routine_.signature.parameters) {
      Value* given = argument++;
      // An array of no fixed length is read where it lies.
      Value* place = declare(parameter, parameter.bytes == 0 ? given : nullptr);
      if (place == nullptr || place == given) continue;
      if (!parameter.space) {
        ir_.CreateStore(reinterpret(ir_, given, parameter.type.in_ir(ir_.getContext())), place);
      } else if (travels_by_value(parameter)) {
        store_parameter(ir_, parameter, place, given);
      } else {
        ir_.CreateMemCpy(place, parameter.alignment, given, Align(1), parameter.bytes);
      }
    }
  }

  void give_results(IRBuilder<>& ir) {
    Type* type = function_.getReturnType();
    Value* whole = type->isVoidTy() ? nullptr : PoisonValue::get(type);
    unsigned index = 0;
    for (const auto& [result, places] : zip(routine_.signature.results, results_)) {
      const auto [own, callers] = places;
      if (own == nullptr) continue;
      if (callers != nullptr) {
        ir.CreateMemCpy(callers, Align(1), own, result.alignment, result.bytes);
        continue;
      }
      Value* value =
          result.space ? load_parameter(ir, result, own) : ir.CreateLoad(result.type.in_ir(ir.getContext()), own);
      value = reinterpret(ir, value, type->isStructTy() ? type->getStructElementType(index) : type);
      whole = type->isStructTy() ? ir.CreateInsertValue(whole, value, index++) : value;
    }
    whole != nullptr ? ir.CreateRet(whole) : ir.CreateRetVoid();
  }

  const Routine& routine_;
  Function& function_;
  Target& target_;
  Faults& faults_;
  IRBuilder<> ir_;
  Names names_;
  SmallVector<uint64_t> offsets_;
  uint64_t argument_bytes_ = 0;
  SmallVector<std::pair<Value*, Value*>> results_;  // Where each lies, and where the caller wants it, if in memory.
};

// CUDA's driver supplies vprintf, malloc and a few others. The library has them under longer names.
void supply(const Routine& routine, Function& function, Target& target, Faults& faults) {
  const std::string name = "system_" + routine.name;
  const Function* supplied = target.library_function(name);
  if (supplied == nullptr) return;
  Type* type = function.getReturnType();
  if (supplied->arg_size() != function.arg_size() || type->isStructTy() ||
      type->isVoidTy() != supplied->getReturnType()->isVoidTy()) {
    return faults.push_back({routine.line, "'" + routine.name + "' is not declared as CUDA has it"});
  }
  IRBuilder<> ir(BasicBlock::Create(function.getContext(), "", &function));
  Value* result = call_library(ir, target, name, SmallVector<Value*>(make_pointer_range(function.args())));
  type->isVoidTy() ? ir.CreateRetVoid() : ir.CreateRet(reinterpret(ir, result, type));
  function.setLinkage(Function::InternalLinkage);
  function.addFnAttr(written_in_ptx);
}

}  // namespace

Faults read_module(StringRef text, Module& device, Target& target, bool is_relocatable) {
  Faults faults;
  const ModuleSyntax syntax = parse_module(text, faults);
  if (!faults.empty()) return faults;
  const bool has_counted_barriers =
      any_of(syntax.routines, [](const Routine& routine) { return any_of(routine.body, is_counted_barrier); });

  Globals globals(syntax, device, target, is_relocatable, faults);
  for (const auto& [name, global] : globals.all()) {
    if (global.routine == nullptr) continue;
    auto& function = *cast<Function>(global.value);
    if (global.is_defined()) {
      Definition definition(*global.routine, function, target, globals, faults);
      definition.lower_body(has_counted_barriers);
      if (!faults.empty()) continue;
      restore_meaning(function, target);
      if (global.is_kernel()) definition.describe_kernel();
    } else if (!global.is_kernel()) {
      supply(*global.routine, function, target, faults);
    }
  }
  if (faults.empty()) lower_exits(device, globals, faults);
  if (faults.empty()) globals.finish();
  faults.resize(std::min(faults.size(), most_faults));
  return faults;
}

}  // namespace lockstep::detail::ptx

// A postponed kernel travels in its object as a module of its own, and is vectorised when a launch asks for it.
//
// That module has copies of the functions that the kernel calls, of its shared variables and of nameless constants. The
// address of anything else is an import, which the object lists in a table.
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "../kernel.hpp"
#include "globals.hpp"

namespace lockstep::detail::lower {
namespace {

constexpr StringLiteral import_mark = "lockstep-import", thread_limit_mark = "lockstep-thread-limit";

// The passes know these by their names, and no program sees their addresses.
bool is_own_function(const Function& function) {
  return function.isIntrinsic() || function.getName().starts_with("lockstep_") ||
         function.getName().starts_with("lockstep.");
}

bool is_of_runtime(const GlobalVariable& variable) {
  const StringRef name = variable.getName();
  return variable.isDeclaration() && (is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, name) ||
                                      name.starts_with("lockstep_") || name.starts_with("_ZN8lockstep6detail"));
}

class Extraction final : ValueMaterializer {
 public:
  Extraction(Function& flattened, unsigned thread_limit) : module_("kernel", flattened.getContext()) {
    module_.setDataLayout(data_layout(flattened));
    module_.setTargetTriple(flattened.getParent()->getTargetTriple());
    Function* kernel = copy_function(flattened);
    kernel->setLinkage(GlobalValue::ExternalLinkage);
    kernel->addFnAttr(thread_limit_mark, std::to_string(thread_limit));
    for (size_t i = 0; i < unfinished_.size(); ++i) finish(unfinished_[i]);  // NOLINT(modernize-loop-convert)
    for (const auto& [original, import] : imported_) {
      import->removeDeadConstantUsers();
      if (import->use_empty()) continue;
      import->addAttribute(import_mark, std::to_string(imports.size()));
      imports.push_back(original);
    }
  }

  std::string bitcode() const {
    std::string bytes;
    raw_string_ostream out(bytes);
    WriteBitcodeToFile(module_, out);
    return bytes;
  }

  SmallVector<Constant*> imports;
  bool is_whole = true;  // Or else it uses something that only its object can reach.

 private:
  Value* materialize(Value* value) override {
    auto* global = dyn_cast<GlobalValue>(value);
    if (global == nullptr) return nullptr;
    auto* function = dyn_cast<Function>(global);
    if (function != nullptr && is_own_function(*function)) return copy_function(*function);
    auto* variable = dyn_cast<GlobalVariable>(global);
    return variable != nullptr ? copy_variable(*variable) : import(*global, Type::getInt8Ty(module_.getContext()));
  }

  GlobalVariable* import(GlobalValue& original, Type* type) {
    auto* variable = new GlobalVariable(module_, type, false, GlobalValue::ExternalLinkage, nullptr, "lockstep.import");
    imported_.emplace_back(&original, variable);
    return variable;
  }

  GlobalVariable* copy_variable(GlobalVariable& original) {
    const bool is_known = original.isConstant() && original.hasDefinitiveInitializer();
    const bool is_copied = is_known ? original.hasGlobalUnnamedAddr() && !original.getInitializer()->needsRelocation()
                                    : is_shared_variable(original) && !original.isDeclaration();
    GlobalVariable* copy = nullptr;
    if (is_copied || original.isThreadLocal()) {
      is_whole &= is_copied || is_of_runtime(original);
      copy = new GlobalVariable(module_, original.getValueType(), false,
                                is_copied ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage, nullptr,
                                original.getName(), nullptr, original.getThreadLocalMode());
      copy->setAttributes(original.getAttributes());
      copy->setUnnamedAddr(original.getUnnamedAddr());
    } else {
      copy = import(original, original.getValueType());
      if (is_known) copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
    }
    copy->setConstant(original.isConstant());
    copy->setAlignment(original.getAlign());
    if (is_known || is_copied) unfinished_.emplace_back(&original, copy);
    return copy;
  }

  Function* copy_function(Function& original) {
    Function*& copy = functions_[&original];
    if (copy != nullptr) return copy;
    if (original.isDeclaration()) {
      copy = Function::Create(original.getFunctionType(), GlobalValue::ExternalLinkage, original.getName(), module_);
      copy->setAttributes(original.getAttributes());
      return copy;
    }
    is_whole &= !original.hasPersonalityFn() && !original.isInterposable();
    ValueToValueMapTy map;
    copy = CloneFunction(&original, map);
    // It would bring all of the file's with it.
    stripDebugInfo(*copy);
    internalise(*copy);
    copy->removeFromParent();
    module_.getFunctionList().push_back(copy);
    copy->setName(original.getName());
    unfinished_.emplace_back(&original, copy);
    return copy;
  }

  // Leads a copy's references into the new module.
  void finish(std::pair<GlobalObject*, GlobalObject*> pair) {
    constexpr RemapFlags flags = RF_NoModuleLevelChanges;
    if (auto* variable = dyn_cast<GlobalVariable>(pair.second)) {
      const Constant* value = cast<GlobalVariable>(pair.first)->getInitializer();
      return variable->setInitializer(MapValue(value, map_, flags, nullptr, this));
    }
    auto& function = *cast<Function>(pair.second);
    SmallVector<std::pair<CallBase*, Function*>> calls;
    for (CallBase* call : instructions_of<CallBase>(function)) {
      if (auto* callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases()))
        calls.emplace_back(call, callee);
    }
    RemapFunction(function, map_, flags | RF_IgnoreMissingLocals, nullptr, this);
    for (const auto& [call, callee] : calls) call->setCalledOperand(copy_function(*callee));
  }

  Module module_;
  ValueToValueMapTy map_;
  DenseMap<Function*, Function*> functions_;
  SmallVector<std::pair<GlobalValue*, GlobalVariable*>> imported_;
  SmallVector<std::pair<GlobalObject*, GlobalObject*>> unfinished_;
};

Value* load_address(IRBuilder<>& builder, GlobalVariable& resumed, const GlobalVariable& import) {
  const auto load = [&](Value* table, uint64_t place) {
    LoadInst* address =
        builder.CreateLoad(builder.getPtrTy(), builder.CreateConstGEP1_64(builder.getPtrTy(), table, place));
    address->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
    return address;
  };
  return load(load(&resumed, offsetof(simd::ResumedKernel, imports) / sizeof(void*)),
              std::stoul(import.getAttribute(import_mark).getValueAsString().str()));
}

// They stay variables until the kernel is vectorised, since the passes know more of a variable than of a loaded
// address.
void load_imports(Module& module, GlobalVariable& resumed) {
  SmallVector<GlobalVariable*> imports;
  for (GlobalVariable& variable : module.globals()) {
    if (!variable.hasAttribute(import_mark)) continue;
    variable.setInitializer(nullptr);
    variable.setLinkage(GlobalValue::ExternalLinkage);
    imports.push_back(&variable);
  }
  for (GlobalVariable* import : imports) {
    replace_in_functions(
        *import, [](const Function&) { return true; },
        [&](IRBuilder<>& builder) { return load_address(builder, resumed, *import); });
  }
}

}  // namespace

Constant* postpone_kernel(Function& flattened, unsigned thread_limit, const Options& options) {
  const Extraction extraction(flattened, thread_limit);
  if (!extraction.is_whole) return nullptr;
  Module& object = *flattened.getParent();
  const std::string code = extraction.bitcode();
  Constant* fields = ConstantStruct::getAnon({text_constant(object, code), number(object, code.size()),
                                              array_constant(object, extraction.imports),
                                              number(object, options.contracts, 8), or_null(object, nullptr)});
  return simd::describe_postponed(
      *new GlobalVariable(object, fields->getType(), false, GlobalValue::PrivateLinkage, fields, "lockstep.postponed"));
}

void resume_kernel(Module& object, std::unique_ptr<Module> postponed, simd::Extent block) {
  link_into(object, std::move(postponed));
  Function& flattened = *find_if(object, [](const Function& each) { return each.hasFnAttribute(thread_limit_mark); });
  const unsigned thread_limit = flattened.getFnAttributeAsParsedInteger(thread_limit_mark);
  Constant* fields =
      ConstantStruct::getAnon({simd::compile_for_block(flattened, thread_limit, block), or_null(object, nullptr)});
  auto* resumed = new GlobalVariable(object, fields->getType(), false, GlobalValue::ExternalLinkage, fields,
                                     simd::resumed_kernel_symbol);
  flattened.eraseFromParent();
  load_imports(object, *resumed);
}

}  // namespace lockstep::detail::lower

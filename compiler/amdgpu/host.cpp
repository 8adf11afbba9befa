// The host's side, joined with backends/hip/frontend/object.hpp.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

bool uses_own_variables(Function& thread) {
  return any_of(reachable_from(thread), [](const Function* function) {
    return any_of(instructions(*function), [](const Instruction& step) {
      return any_of(step.operand_values(), [](const Value* operand) {
        const auto* variable = dyn_cast<GlobalVariable>(operand->stripInBoundsOffsets());
        return variable != nullptr && !variable->isThreadLocal() && !variable->isConstant();
      });
    });
  });
}

std::string bitcode_of(const Module& module) {
  std::string bytes;
  raw_string_ostream out(bytes);
  WriteBitcodeToFile(module, out);
  return bytes;
}

class Registration {
 public:
  Registration(Module& host, Module& device, bool is_relocatable)
      : host_(host), device_(device), is_relocatable_(is_relocatable), builder_(host.getContext()) {
    auto* type = FunctionType::get(builder_.getVoidTy(), builder_.getPtrTy(), false);
    Function* function = Function::Create(type, Function::ExternalLinkage, "lockstep_register", host);
    module_ = function->getArg(0);
    builder_.SetInsertPoint(BasicBlock::Create(host.getContext(), "", function));
    builder_.SetInsertPoint(builder_.CreateRetVoid());
    if (is_relocatable) file_suffix_ = "." + utohexstr(xxh3_64bits(bitcode_of(host)));
  }

  void add_kernels() {
    StringMap<Function*> stubs;
    for (Function& function : host_) stubs[function.getFnAttribute(marks::stub).getValueAsString()] = &function;
    for (Function& thread : device_) {
      if (!thread.hasFnAttribute(marks::kernel)) continue;
      Function& stub = *stubs.lookup(thread.getFnAttribute(marks::kernel).getValueAsString());
      // Another file's instance of the same template would use that file's variables.
      if (!is_relocatable_ && stub.hasLinkOnceLinkage() && uses_own_variables(thread)) internalise(stub);
      if (is_relocatable_ && stub.hasLocalLinkage()) {
        if (Function* named = device_.getFunction(kernel_name(thread))) named->setName(named->getName() + file_suffix_);
        thread.setName(kernel_name(thread) + file_suffix_ + ".thread");
      }
      if (stub.isWeakForLinker()) thread.setLinkage(GlobalValue::WeakODRLinkage);
      call_library(builder_, "lockstep_add_kernel", builder_.getVoidTy(),
                   {module_, &stub, builder_.CreateGlobalString(kernel_name(thread))});
    }
  }

  void add_variables() {
    for (GlobalVariable& storage : device_.globals()) add_missing_shadow(storage);
    for (GlobalVariable* shadow : to_vector(make_pointer_range(host_.globals()))) {
      const StringRef space = shadow->getAttribute(marks::space).getValueAsString();
      if (space.empty() || space == "__shared__") continue;
      GlobalVariable* storage = device_.getNamedGlobal(shadow->getName());
      // Without -rdc, each file's variables are its own, as under nvcc.
      if (!is_relocatable_ && shadow->hasExternalLinkage() && !shadow->isDeclaration()) internalise(*shadow);
      shadow->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
      GlobalVariable* address = space == "__managed__" ? reach_through_pointer(*shadow) : nullptr;
      if (storage == nullptr || storage->isDeclaration() || shadow->isDeclaration()) continue;
      if (is_relocatable_ && storage->hasLocalLinkage()) storage->setName(storage->getName() + file_suffix_);
      Value* name = builder_.CreateGlobalString(storage->getName());
      Value* bytes = builder_.getInt64(host_.getDataLayout().getTypeAllocSize(shadow->getValueType()));
      if (address != nullptr) {
        Value* alignment = builder_.getInt32(shadow->getAlign().valueOrOne().value());
        call_library(builder_, "lockstep_add_managed", builder_.getVoidTy(),
                     {module_, address, shadow, name, bytes, alignment});
      } else {
        call_library(builder_, "lockstep_add_variable", builder_.getVoidTy(),
                     {module_, shadow, name, bytes, builder_.getInt32(space == "__constant__")});
      }
    }
  }

 private:
  // ROCm allocates a managed variable only if the host registers it, and clang omits a static one that the host
  // ignores.
  void add_missing_shadow(GlobalVariable& storage) {
    if (storage.getAttribute(marks::space).getValueAsString() != "__managed__" || storage.isDeclaration() ||
        host_.getNamedGlobal(storage.getName()) != nullptr)
      return;
    if (storage.getInitializer()->needsRelocation())
      refuse(device_.getSourceFileName() + ": error: a static __managed__ variable cannot begin with an address");
    auto* shadow = new GlobalVariable(host_, storage.getValueType(), false, GlobalValue::InternalLinkage,
                                      storage.getInitializer(), storage.getName());
    shadow->setAlignment(storage.getAlign());
    shadow->addAttribute(marks::space, "__managed__");
  }

  // The variable itself then only holds the first value.
  GlobalVariable* reach_through_pointer(GlobalVariable& variable) {
    Type* type = builder_.getPtrTy();
    auto* address = new GlobalVariable(host_, type, false, variable.getLinkage(),
                                       variable.isDeclaration() ? nullptr : Constant::getNullValue(type),
                                       variable.getName() + ".address");
    convertUsersOfConstantsToInstructions({&variable});
    variable.removeDeadConstantUsers();
    for (Use& use : make_early_inc_range(variable.uses())) {
      auto* step = dyn_cast<Instruction>(use.getUser());
      if (step == nullptr) refuse_address_of_managed(variable);
      if (auto* phi = dyn_cast<PHINode>(step)) step = phi->getIncomingBlock(use)->getTerminator();
      use.set(IRBuilder<>(step).CreateLoad(type, address));
    }
    return address;
  }

  Module &host_, &device_;
  bool is_relocatable_;
  IRBuilder<> builder_;
  Value* module_ = nullptr;
  std::string file_suffix_;  // With -rdc, it tells the file's own symbols from those of others.
};

}  // namespace

void link_host(Module& object, std::unique_ptr<Module> host, Module& device, bool is_relocatable) {
  Registration registration(*host, device, is_relocatable);
  registration.add_kernels();
  registration.add_variables();
  join_foreign_launches(*host);
  for (GlobalValue& value : host->global_values()) {
    const StringRef name = value.getName();
    const bool is_built_in = is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, name);
    const bool is_for_kernels = name.starts_with("lockstep_") || name == "_ZN8lockstep6detail9wavefront4sizeE";
    // A function for both sides may name what only kernels have, on a path that the host never takes.
    if (value.isDeclaration() && (is_built_in || (is_for_kernels && object.getNamedValue(name) == nullptr)))
      value.setLinkage(GlobalValue::ExternalWeakLinkage);
  }
  object.setSourceFileName(host->getSourceFileName());
  SmallVector<Function*> own;
  for (Function& function : object) {
    if (function.getName().starts_with("lockstep_") && !function.isDeclaration()) own.push_back(&function);
  }
  lower::link_into(object, std::move(host));
  own.push_back(object.getFunction("lockstep_register"));
  for (Function* function : own) internalise(*function);
  if (is_relocatable) embedBufferInModule(object, MemoryBufferRef(bitcode_of(device), ""), marks::device_section);
}

void embed_image(Module& object, StringRef file) {
  const auto bytes = MemoryBuffer::getFile(file);
  if (!bytes) refuse("lockstep-cc: error: cannot read '" + file + "'");
  Constant* value = ConstantDataArray::getString(object.getContext(), (*bytes)->getBuffer(), false);
  auto* image = new GlobalVariable(object, value->getType(), true, GlobalValue::PrivateLinkage, value);
  // Where ROCm's tools look for it.
  image->setSection(".hip_fatbin");
  image->setAlignment(Align(4096));
  object.getNamedGlobal("lockstep_image")->replaceAllUsesWith(image);
}

}  // namespace lockstep::detail::amdgpu

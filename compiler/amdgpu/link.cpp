#include <llvm/Demangle/Demangle.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/ptx/lower.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

void take_target(const Function& model, Function& function) {
  for (const Attribute attribute : function.getAttributes().getFnAttrs()) {
    if (!attribute.isStringAttribute()) continue;
    const StringRef name = attribute.getKindAsString();
    if (!name.starts_with("lockstep-") && !name.starts_with("amdgpu-") && name != "uniform-work-group-size")
      function.removeFnAttr(name);
  }
  for (const auto kind : {Attribute::UWTable, Attribute::StackProtect, Attribute::StackProtectStrong,
                          Attribute::StackProtectReq, Attribute::OptimizeNone})
    function.removeFnAttr(kind);
  for (const char* name : {"target-cpu", "target-features"}) function.addFnAttr(model.getFnAttribute(name));
  function.setComdat(nullptr);
  function.setDoesNotThrow();
  // The optimiser takes this back from each function that turns out to reach no barrier and no warp operation.
  function.setConvergent();
  for (CallBase* call : instructions_of<CallBase>(function)) {
    if (call->isIndirectCall()) call->setConvergent();
  }
}

// nvcc only warns where a function for both sides calls one of the host's, since the device may never take that path.
void define_as_failure(Function& function) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  if (function.doesNotReturn()) {
    builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
  } else {
    Value* text = builder.CreateGlobalString(
        "a kernel called '" + demangle(function.getName()) + "', which only the host has", "", constant_space);
    fail_at_run_time(builder, builder.CreateAddrSpaceCast(text, builder.getPtrTy()));
  }
  builder.CreateUnreachable();
  // A call that is said to have no effect would be dropped.
  function.setAttributes({});
  for (User* user : function.users()) {
    if (auto* call = dyn_cast<CallBase>(user)) call->setAttributes({});
  }
  function.setSubprogram(nullptr);
}

// take_turns has yet to call these.
bool is_awaited(const Function& function, bool has_held_waits) {
  return has_held_waits && (simd::primitive_of(&function) != simd::Primitive::none ||
                            is_contained({"lockstep_next_turn", "lockstep_fail"}, function.getName()));
}

void hide_all(Module& object) {
  const bool has_held_waits = any_of(object, [](const Function& each) { return each.hasFnAttribute(held_waits); });
  for (GlobalValue& value : object.global_values()) {
    const auto* function = dyn_cast<Function>(&value);
    const bool is_shown = function != nullptr ? function->getCallingConv() == CallingConv::AMDGPU_KERNEL ||
                                                    is_awaited(*function, has_held_waits)
                                              : value.hasProtectedVisibility() && !value.getName().starts_with("__oc");
    if (!value.isDeclaration() && !is_shown && !value.getName().starts_with("llvm.")) internalise(value);
  }
  lower::remove_unused(object);
}

void link_rocm(Module& object, const std::string& file) {
  SMDiagnostic error;
  std::unique_ptr<Module> library = getLazyIRFileModule(file, error, object.getContext());
  if (library == nullptr) refuse("lockstep-cc: error: cannot read ROCm's '" + file + "': " + error.getMessage());
  // An older ROCm's has an older layout, which differs in no type that it uses.
  library->setDataLayout(object.getDataLayout());
  lower::link_into(object, std::move(library), true);
}

}  // namespace

void refuse_undefined(const GlobalValue& symbol) {
  refuse("lockstep-cc: error: device code uses '" + demangle(symbol.getName()) +
         "', which it does not define. To use that of another file, compile both with -dc");
}

void drop_what_library_has(Module& device, const Module& object) {
  for (Function& function : device) {
    const Function* own = object.getFunction(function.getName());
    if (own == nullptr || own->isDeclaration() || own->hasLocalLinkage()) continue;
    function.deleteBody();
    function.setComdat(nullptr);
    function.removeFnAttr(marks::device);
  }
}

void link_device(Module& object, std::unique_ptr<Module> device, ArrayRef<std::string> rocm_files) {
  const Function& model = *object.getFunction("lockstep_trap");
  for (Function& function : *device) {
    if (!function.isIntrinsic()) take_target(model, function);
  }
  for (NamedMDNode& list : make_early_inc_range(device->named_metadata())) {
    if (list.getName() != "llvm.dbg.cu") list.eraseFromParent();
  }
  if (!device->debug_compile_units().empty())
    device->addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  device->setTargetTriple(object.getTargetTriple());
  device->setDataLayout(object.getDataLayout());
  lower::link_into(object, std::move(device));
  for (Function& function : object) {
    const StringRef name = function.getName();
    if (!function.isDeclaration() || function.use_empty() || function.isIntrinsic() || name.starts_with("__oc") ||
        name.ends_with(held_suffix) || ptx::is_refusal(function))
      continue;
    if (function.hasFnAttribute(marks::device) && !name.ends_with(".stub")) refuse_undefined(function);
    define_as_failure(function);
  }
  hide_all(object);
  for (const std::string& file : rocm_files) link_rocm(object, file);
  hide_all(object);
  for (const Function& function : object) {
    if (function.isDeclaration() && function.getName().starts_with("__oc"))
      refuse("lockstep-cc: error: this ROCm's device libraries lack '" + function.getName() + "'");
  }
}

}  // namespace lockstep::detail::amdgpu

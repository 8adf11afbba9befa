// The pass plugin of the hip backend. clang runs it on a file of Lockstep's: once for each GPU on the device's library,
// which then takes in the device's side, and once on the host's object.hpp, which takes in the host's.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "children.hpp"
#include "compiler/cpu/finish/passes.hpp"
#include "compiler/passes/children.hpp"
#include "compiler/passes/meaning.hpp"
#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

cl::opt<std::string> host_file("lockstep-host"), image_file("lockstep-image");
cl::list<std::string> device_files("lockstep-device"), rocm_files("lockstep-rocm");
cl::opt<bool> is_relocatable("lockstep-relocatable"), contracts("lockstep-contract"), explains("lockstep-explain"),
    keeps_lines("lockstep-lines"), has_fast_atomics("lockstep-fast-atomics");

bool is_for_gpu(const Module& object) { return Triple(object.getTargetTriple()).isAMDGCN(); }

std::unique_ptr<Module> read_device(LLVMContext& context) {
  std::unique_ptr<Module> device = lower::read_side(device_files.front(), context);
  for (const std::string& file : drop_begin(device_files)) {
    std::unique_ptr<Module> next = lower::read_side(file, context);
    // Every file that has PTX has the same functions for its reader.
    for (Function& function : *next) {
      if (function.getName().starts_with(marks::ptx_library) && !function.isDeclaration())
        function.setLinkage(GlobalValue::WeakODRLinkage);
    }
    lower::link_into(*device, std::move(next));
  }
  return device;
}

// The program's device code is all here, so only kernels and variables stay in sight.
void keep_what_is_reached(Module& device) {
  if (GlobalVariable* used = device.getNamedGlobal("llvm.compiler.used")) used->eraseFromParent();
  for (GlobalValue& value : device.global_values()) {
    const auto* variable = dyn_cast<GlobalVariable>(&value);
    const auto* function = dyn_cast<Function>(&value);
    if (value.isDeclaration() || value.getName().starts_with("llvm.")) continue;
    internalise(value);
    if ((variable != nullptr && variable->hasAttribute(marks::space)) ||
        (function != nullptr && function->hasFnAttribute(marks::kernel)))
      value.setLinkage(GlobalValue::ExternalLinkage);
  }
  lower::remove_unused(device);
}

void allow_fast_atomics(Function& function) {
  function.addFnAttr("amdgpu-unsafe-fp-atomics", "true");
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(function)) {
    for (const char* promise : {"amdgpu.no.fine.grained.memory", "amdgpu.ignore.denormal.mode"})
      update->setMetadata(promise, MDNode::get(function.getContext(), {}));
  }
}

void compile_device(Module& object) {
  LLVMContext& context = object.getContext();
  std::unique_ptr<Module> device = read_device(context);
  if (!host_file.empty()) lower::drop_kernels_without_stubs(*lower::read_side(host_file, context, true), *device);
  link_children(*device);
  stripNonLineTableDebugInfo(*device);
  lower::Options options;
  options.contracts = contracts;
  options.sync_scope = lower::amd_sync_scope;
  lower::read_ptx(*device, options);
  lower::redirect_library_calls(*device, options);
  drop_what_library_has(*device, object);
  keep_what_is_reached(*device);
  for (Function& function : *device) meaning::give_meaning(function, meaning::Hardware::saturates);
  run_constructors(*device);
  scope_atomics(*device);
  expose_unread_votes(*device);
  make_calls_plain(*device);
  for (Function& function : *device) {
    if (!function.isDeclaration()) simd::promote_variables(function);
  }
  meet_before_tile_calls(*device);
  hold_waits(*device, explains);
  lower::remove_unused(*device);
  lower_tile_calls(*device);
  narrow_long_doubles(*device);
  lower_calls(*device);
  fix_layouts(*device);
  bind_builtins(*device);
  make_kernels(*device);
  name_parent_parameters(*device);
  lower::remove_unused(*device);
  place_variables(*device);
  if (has_fast_atomics) for_each(*device, allow_fast_atomics);
  link_device(object, std::move(device), rocm_files);
  // clang does not check what its plugins make.
  if (verifyModule(object, &errs()))
    refuse("lockstep-cc: error: the device's code is invalid. --rocm-compiler may avoid this");
}

// Reading only the outlines spares most links the time to join the modules again.
std::unique_ptr<Module> read_device_with_runtime(LLVMContext& context) {
  const auto has_runtime = [&](const std::string& file) {
    return lower::has_device_runtime(*lower::read_side(file, context, true));
  };
  return any_of(device_files, has_runtime) ? read_device(context) : nullptr;
}

void compile_host(Module& object) {
  if (!image_file.empty()) embed_image(object, image_file);
  if (host_file.empty()) return list_linked_kernels(object, read_device_with_runtime(object.getContext()).get());
  std::unique_ptr<Module> host = lower::read_side(host_file, object.getContext());
  const std::unique_ptr<Module> device = read_device(object.getContext());
  if (is_relocatable) lower::give_children_stubs(*host, *device);
  lower::drop_kernels_without_stubs(*host, *device);
  for_each(*host, meaning::wrap_signed_arithmetic);
  link_host(object, std::move(host), *device, is_relocatable);
}

struct Step : PassInfoMixin<Step> {
  void (*on_gpu)(Module&);
  void (*on_host)(Module&);

  static bool isRequired() { return true; }

  PreservedAnalyses run(Module& object, ModuleAnalysisManager&) const {
    (is_for_gpu(object) ? on_gpu : on_host)(object);
    return PreservedAnalyses::none();
  }
};

void lower_simplified(Module& object) {
  lower::report_refused_ptx(object);
  for (Function& function : object) {
    take_turns(function);
    if (!has_fast_atomics) expand_float_atomics(function);
  }
  for (Function& function : object) {
    if (!function.isDeclaration() && function.getCallingConv() != CallingConv::AMDGPU_KERNEL) internalise(function);
  }
  lower::remove_unused(object);
}

void finish_device(Module& object) {
  // LLVM 19 takes a - b for b - a once it has folded the extraction of bytes into both.
  if (LLVM_VERSION_MAJOR < 22) cl::getRegisteredOptions().lookup("amdgpu-sdwa-peephole")->addOccurrence(0, "", "false");
  // LLVM 19 moves the vector registers that hold spilled scalar ones with all lanes, over values that idle lanes need.
  if (LLVM_VERSION_MAJOR < 20)
    cl::getRegisteredOptions().lookup("amdgpu-prealloc-sgpr-spill-vgprs")->addOccurrence(0, "", "true");
  for_each(object, choose_instructions);
  if (!keeps_lines) StripDebugInfo(object);
}

void finish_host(Module& object) { for_each(object, simd::avoid_partial_loads); }

struct TrustIndices : PassInfoMixin<TrustIndices> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager&) {
    return meaning::trust_indices(function) ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }
};

void add_passes(PassBuilder& builder) {
  // Later releases pass more arguments.
  const auto adding = [](Step step) {
    return [step](ModulePassManager& passes, auto...) { passes.addPass(Step(step)); };
  };
  builder.registerPipelineStartEPCallback(adding({{}, compile_device, compile_host}));
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager& passes, OptimizationLevel) { passes.addPass(TrustIndices()); });
  builder.registerOptimizerEarlyEPCallback(adding({{}, lower_simplified, [](Module&) {}}));
  builder.registerOptimizerLastEPCallback(adding({{}, finish_device, finish_host}));
}

}  // namespace
}  // namespace lockstep::detail::amdgpu

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "lockstep", "1", lockstep::detail::amdgpu::add_passes};
}

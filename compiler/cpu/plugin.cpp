// The pass plugin that makes one object of a .cu file's two sides. clang is compiling lockstep/backend/object.hpp for
// the kernels' instruction set. Before it optimises anything, both sides join that module and the kernels are
// vectorised. The plugin optimises vector code itself, after clang has dealt with the rest.
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "compiler/passes/meaning.hpp"
#include "finish/passes.hpp"
#include "lower/lower.hpp"

namespace lockstep::detail::lower {
namespace {

cl::opt<std::string> host_file("lockstep-host"), device_file("lockstep-device"), openmp_library("lockstep-openmp");
cl::opt<bool> vectorises("lockstep-vectorise"), explains("lockstep-explain"), checks("lockstep-check"),
    rehearses("lockstep-rehearse"), is_relocatable("lockstep-relocatable"), contracts("lockstep-contract");
cl::opt<unsigned> cuda_arch("lockstep-arch");
cl::opt<Postponing> postponing("lockstep-postpone", cl::values(clEnumValN(Postponing::many_instances, "instances", ""),
                                                               clEnumValN(Postponing::all, "all", "")));
// In place of the two sides: a postponed kernel, and the block to vectorise it for.
cl::opt<std::string> postponed_file("lockstep-resume");
cl::list<unsigned> block("lockstep-block", cl::CommaSeparated);

Options given_options() { return {vectorises, explains, checks, rehearses, is_relocatable, contracts, cuda_arch}; }

struct JoinSides : PassInfoMixin<JoinSides> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& object, ModuleAnalysisManager&) {
    const Options options = given_options();
    std::unique_ptr<Module> device = read_side(device_file, object.getContext());
    read_ptx(*device, options);
    for (Function& function : *device) {
      meaning::give_meaning(function);
      if (options.checks) prepare_for_checker(function);
    }
    redirect_library_calls(*device, options);
    find_shared_variables(*device, options);
    std::unique_ptr<Module> host = read_side(host_file, object.getContext());
    // Host code checks kernels with sums and products that overflow, and under nvcc and g++ those wrap.
    for_each(*host, meaning::wrap_signed_arithmetic);
    const std::vector<Variable> variables = link_sides(object, std::move(host), std::move(device), options);
    object.getFunction(marks::launch)->setLinkage(GlobalValue::InternalLinkage);
    lead_to_one_openmp(object, openmp_library);
    const std::vector<Constant*> entries = lower_variables(object, variables, options);
    lower_tile_calls(object, options);
    define_file_table(object, lower_kernels(object, options, postponing), entries);
    // The checker must see even the accesses that have no effect.
    if (options.checks) lower_shared_variables(object);
    return PreservedAnalyses::none();
  }
};

struct Resume : PassInfoMixin<Resume> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& object, ModuleAnalysisManager&) {
    resume_kernel(object, read_side(postponed_file, object.getContext()), {block[0], block[1], block[2]});
    return PreservedAnalyses::none();
  }
};

struct TrustIndices : PassInfoMixin<TrustIndices> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager&) {
    if (!meaning::trust_indices(function)) return PreservedAnalyses::all();
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

struct FinishFunction : PassInfoMixin<FinishFunction> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    if (!is_device_code(function)) return PreservedAnalyses::all();
    const bool is_vector = simd::take_back(function);
    if (is_vector) simd::optimise(function, analyses);
    if (!is_vector) add_turns(function, given_options());
    expand_atomics(function, given_options());
    if (!checks) skip_copies_on_one_device(function);
    if (is_vector) simd::widen_masks(function);
    return PreservedAnalyses::none();
  }
};

struct FinishObject : PassInfoMixin<FinishObject> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& object, ModuleAnalysisManager&) {
    report_refused_ptx(object);
    if (!checks) note_waiting_kernels(object);
    lower_shared_variables(object);
    for (Function& function : object) simd::avoid_partial_loads(function);
    return PreservedAnalyses::none();
  }
};

void add_passes(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback([](ModulePassManager& passes, OptimizationLevel) {
    postponed_file.empty() ? passes.addPass(JoinSides()) : passes.addPass(Resume());
    // clang would simplify what only postponed kernels called before it noticed that.
    passes.addPass(GlobalDCEPass());
  });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager& passes, OptimizationLevel) { passes.addPass(TrustIndices()); });
  // Later releases pass one more argument.
  builder.registerOptimizerLastEPCallback([](ModulePassManager& passes, auto...) {
    passes.addPass(createModuleToFunctionPassAdaptor(FinishFunction()));
    passes.addPass(FinishObject());
  });
}

}  // namespace
}  // namespace lockstep::detail::lower

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "lockstep", "1", lockstep::detail::lower::add_passes};
}

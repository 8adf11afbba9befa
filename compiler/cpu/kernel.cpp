#include "kernel.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "analyse/hazards.hpp"
#include "compiler/passes/meaning.hpp"
#include "finish/passes.hpp"
#include "layouts.hpp"
#include "schedule/group.hpp"
#include "schedule/shared_tails.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned most_for_fast_scalar_code = 600;

struct Erase {
  void operator()(Function* function) const { function->eraseFromParent(); }
};
using Temporary = std::unique_ptr<Function, Erase>;

Function* copy_of(Function& function) {
  ValueToValueMapTy map;
  return CloneFunction(&function, map);
}

class KernelCompiler {
 public:
  explicit KernelCompiler(const Function& body) : body_(body), context_(body.getContext()), report_(body) {}

  // Gives the obstacle, if there is one.
  std::optional<std::string> compile(Function& flattened, unsigned thread_limit) {
    const Temporary scalar(copy_of(flattened));
    canonicalise_flow(*scalar);
    if (auto obstacle = find_obstacle(*scalar)) return obstacle;

    const Temporary thread(bind_builtins(*scalar));
    purify_math(*thread);
    forward_argument_copies(*thread);
    simplify(*thread);
    meaning::trust_indices(*thread);
    unroll_short_loops(*thread);
    canonicalise_flow(*thread);
    yield_in_spin_loops(*thread);
    shared_bytes_ = place_shared_variables(*thread);
    resolve_spaces(*thread);
    uint64_t private_bytes = place_private_arrays(*thread);
    simplify(*thread);
    meaning::trust_indices(*thread);
    flatten_short_branches(*thread);
    private_bytes = read_rows_ahead(*thread, private_bytes);
    prefetch_stages(*thread);
    prefetch_tiles(*thread);
    split_inductions(*thread);
    const Structure structure(*thread);
    const Shapes shapes(structure, {32, 1, Fit::aligned});
    if (auto obstacle = find_split_warp_operation(shapes)) return obstacle;

    traits_ = traits_of(shapes);
    const SmallVector<Choice> choices = layouts_for(shapes, traits_, thread_limit);
    cut_before_shared_tails(*thread);
    for (const Choice choice : choices) {
      const GroupOptions options{choice.layout, private_bytes, choice.unmasked_copy};
      const Temporary linear(choice.layout.fit == Fit::linear ? linearise_threads(*thread) : nullptr);
      add_variant(Regions(linear != nullptr ? *linear : *thread, choice.layout), options);
      report_.close();
    }
    return std::nullopt;
  }

  Constant* description(Module& module) const {
    const auto global = [&](Constant* value) {
      return new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value, "lockstep.kernel");
    };
    Constant* null = ConstantPointerNull::get(PointerType::get(context_, 0));
    Constant* variants =
        variants_.empty()
            ? null
            : global(ConstantArray::get(ArrayType::get(variants_.front()->getType(), variants_.size()), variants_));
    return global(
        ConstantStruct::getAnon({variants, number(variants_.size()), number(traits_), number(shared_bytes_, 64)}));
  }

  const Report& report() const { return report_; }

 private:
  Constant* number(uint64_t value, unsigned bits = 32) const {
    return ConstantInt::get(Type::getIntNTy(context_, bits), value);
  }

  void add_variant(const Regions& regions, GroupOptions options) {
    const GroupFunction group = build_group_function(regions, options, report_);
    // clang does not check what its plugins make.
    if (verifyFunction(*group.function, &errs())) {
      report_fatal_error("lockstep: the SIMD engine made invalid code for '" + Twine(readable_name(body_)) +
                         "'. --engine=fibers avoids it");
    }
    group.function->setName(body_.getName().split('.').first + "." + Twine(options.layout.row_lanes) + "x" +
                            Twine(options.layout.rows));
    set_aside(*group.function);
    if (group.keeps_frames) traits_ |= frame_per_warp;
    variants_.push_back(
        ConstantStruct::getAnon({group.function, number(options.layout.row_lanes), number(options.layout.rows),
                                 number(static_cast<uint32_t>(options.layout.fit)), number(group.frame_bytes)}));
  }

  const Function& body_;
  LLVMContext& context_;
  Report report_;
  SmallVector<Constant*> variants_;
  uint32_t traits_ = 0;
  uint64_t shared_bytes_ = 0;
};

}  // namespace

Constant* compile_kernel(Function& thread, unsigned thread_limit, Inliner& inliner, raw_ostream* explanation) {
  KernelCompiler compiler(thread);
  const std::optional<std::string> obstacle = thread_limit == 1
                                                  ? "__launch_bounds__ allows a block only one thread"
                                                  : compiler.compile(inliner.flatten(thread), thread_limit);
  // Its scalar code will seldom run, and unrolling all its loops would take longer than widening them.
  if (!obstacle && inliner.flatten(thread).getInstructionCount() > most_for_fast_scalar_code && !thread.hasOptNone())
    thread.addFnAttr(Attribute::OptimizeForSize);
  if (explanation != nullptr) {
    compiler.report().print(obstacle ? "not vectorised, runs on fibers: " + *obstacle : "vectorised", *explanation);
  }
  return compiler.description(*thread.getParent());
}

Function* in_lock_step(Function& thread, Inliner& inliner) {
  if (thread.getParent()->getFunction("lockstep_active_lanes") == nullptr) return nullptr;
  Temporary copy(copy_of(inliner.flatten(thread)));
  canonicalise_flow(*copy);
  yield_in_spin_loops(*copy);
  if (!rank_meeting_places(*copy)) return nullptr;
  copy->removeFnAttr(Attribute::AlwaysInline);
  copy->addFnAttr(Attribute::NoInline);
  copy->addFnAttr(ranked);
  return copy.release();
}

}  // namespace lockstep::detail::simd

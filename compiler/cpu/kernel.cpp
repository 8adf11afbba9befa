#include "kernel.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "analyse/hazards.hpp"
#include "analyse/overwrites.hpp"
#include "compiler/passes/meaning.hpp"
#include "finish/passes.hpp"
#include "layouts.hpp"
#include "schedule/group.hpp"
#include "schedule/hidden_races.hpp"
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

Constant* global_constant(Module& module, Constant* value) {
  return new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value, "lockstep.kernel");
}

Constant* describe(Module& module, ArrayRef<Constant*> variants, uint32_t traits, uint64_t shared_bytes,
                   Constant* postponed) {
  IRBuilder<> builder(module.getContext());
  Constant* null = ConstantPointerNull::get(builder.getPtrTy());
  Constant* list =
      variants.empty()
          ? null
          : global_constant(module,
                            ConstantArray::get(ArrayType::get(variants[0]->getType(), variants.size()), variants));
  return global_constant(
      module, ConstantStruct::getAnon({list, builder.getInt32(variants.size()), builder.getInt32(traits),
                                       builder.getInt64(shared_bytes), postponed != nullptr ? postponed : null}));
}

class KernelCompiler {
 public:
  explicit KernelCompiler(const Function& body) : body_(body), context_(body.getContext()), report_(body) {}

  // Gives the obstacle, if there is one.
  std::optional<std::string> compile(Function& flattened, unsigned thread_limit, std::optional<Extent> block) {
    const Temporary scalar(copy_of(flattened));
    canonicalise_flow(*scalar);
    if (auto obstacle = find_obstacle(*scalar)) return obstacle;

    const Temporary thread(bind_builtins(*scalar));
    purify_math(*thread);
    forward_argument_copies(*thread);
    simplify(*thread);
    meaning::trust_indices(*thread);
    unroll_short_loops(*thread);
    expand_copies_within_arrays(*thread);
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
    // A thread's place in the vector stands for its lane's number.
    if (calls(*scalar, Primitive::lane)) traits_ |= needs_true_warps;
    const SmallVector<Choice> choices = layouts_for(shapes, traits_, thread_limit);
    cut_at_hidden_races(*thread);
    mark_contested_reads(*thread);
    cut_before_shared_tails(*thread);
    for (const Choice& choice : choices) {
      if (block && &choice != best_for_block(choices.data(), choices.size(), traits_, *block)) {
        list_variant(ConstantPointerNull::get(PointerType::get(context_, 0)), choice.layout, 0);
        continue;
      }
      const GroupOptions options{choice.layout, private_bytes, choice.unmasked_copy};
      const Temporary linear(choice.layout.fit == Fit::linear ? linearise_threads(*thread) : nullptr);
      add_variant(Regions(linear != nullptr ? *linear : *thread, choice.layout), options);
      report_.close();
    }
    return std::nullopt;
  }

  Constant* description(Module& module) const { return describe(module, variants_, traits_, shared_bytes_, nullptr); }

  const Report& report() const { return report_; }

 private:
  void list_variant(Constant* function, Layout layout, uint64_t frame_bytes) {
    IRBuilder<> builder(context_);
    variants_.push_back(
        ConstantStruct::getAnon({function, builder.getInt32(layout.row_lanes), builder.getInt32(layout.rows),
                                 builder.getInt32(static_cast<uint32_t>(layout.fit)), builder.getInt32(frame_bytes)}));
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
    list_variant(group.function, options.layout, group.frame_bytes);
  }

  const Function& body_;
  LLVMContext& context_;
  Report report_;
  SmallVector<Constant*> variants_;
  uint32_t traits_ = 0;
  uint64_t shared_bytes_ = 0;
};

}  // namespace

Constant* compile_kernel(Function& thread, Function& flattened, unsigned thread_limit, raw_ostream* explanation) {
  KernelCompiler compiler(thread);
  const std::optional<std::string> obstacle = thread_limit == 1
                                                  ? "__launch_bounds__ allows a block only one thread"
                                                  : compiler.compile(flattened, thread_limit, std::nullopt);
  // Unrolling all its scalar loops would take longer than widening them.
  if (!obstacle && flattened.getInstructionCount() > most_for_fast_scalar_code && !thread.hasOptNone())
    thread.addFnAttr(Attribute::OptimizeForSize);
  if (explanation != nullptr) {
    compiler.report().print(obstacle ? "not vectorised, runs on fibers: " + *obstacle : "vectorised", *explanation);
  }
  return compiler.description(*thread.getParent());
}

bool may_vectorise(Function& flattened, unsigned thread_limit) {
  return thread_limit != 1 && !find_obstacle(flattened);
}

Constant* describe_postponed(GlobalVariable& postponed) {
  return describe(*postponed.getParent(), {}, 0, 0, &postponed);
}

Constant* compile_for_block(Function& flattened, unsigned thread_limit, Extent block) {
  KernelCompiler compiler(flattened);
  compiler.compile(flattened, thread_limit, block);
  return compiler.description(*flattened.getParent());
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

// Each kernel's loop over its threads, its vector code, and its entry in the file's table.
#include <llvm/Transforms/Utils/Cloning.h>

#include "../kernel.hpp"
#include "compiler/passes/children.hpp"
#include "compiler/ptx/lower.hpp"
#include "globals.hpp"

namespace lockstep::detail::lower {
namespace {

constexpr StringLiteral table_name = "lockstep.kernels";

// The places in Kernel of the members that note_waiting_kernels needs.
constexpr unsigned run_threads_member = 8, may_wait_member = 13;

// In instructions, once calls are inlined. Vectorising so many takes about a minute.
constexpr uint64_t most_for_instances = 20000;

// A fiber tells the places that ask for the active lanes apart by their addresses, so each use needs its own.
void inline_askers(Function& asked, SmallPtrSetImpl<Function*>& seen) {
  for (User* user : asked.users()) {
    auto* call = dyn_cast<CallBase>(user);
    if (call == nullptr || !is_device_code(*call->getFunction()) || !seen.insert(call->getFunction()).second) continue;
    Function& caller = *call->getFunction();
    if (caller.hasFnAttribute(marks::kernel)) continue;
    caller.removeFnAttr(Attribute::OptimizeNone);
    caller.removeFnAttr(Attribute::NoInline);
    caller.addFnAttr(Attribute::AlwaysInline);
    inline_askers(caller, seen);
  }
}

void take_instruction_set(const Function& model, Function& function) {
  for (const char* name : {"target-cpu", "tune-cpu"}) {
    model.hasFnAttribute(name) ? function.addFnAttr(model.getFnAttribute(name)) : function.removeFnAttr(name);
  }
  const auto features = [](const Function& of) { return of.getFnAttribute("target-features").getValueAsString(); };
  if (features(model).empty()) return;
  function.addFnAttr("target-features", features(function).empty()
                                            ? features(model).str()
                                            : (features(model) + "," + features(function)).str());
}

uint64_t static_shared_bytes(Function& thread) {
  SetVector<const GlobalVariable*> variables;
  for (Function* function : reachable_from(thread)) {
    for (const Instruction& step : instructions(*function)) {
      for (const Value* operand : step.operand_values()) {
        if (is_shared_variable(*operand)) variables.insert(cast<GlobalVariable>(operand));
      }
    }
  }
  const DataLayout& layout = data_layout(thread);
  uint64_t bytes = 0;
  for (const GlobalVariable* variable : variables) {
    Type* type = variable->getValueType();
    bytes = alignTo(bytes, layout.getABITypeAlign(type)) + layout.getTypeAllocSize(type);
  }
  return bytes;
}

bool uses_own_variables(Function& thread) {
  return any_of(reachable_from(thread), [](Function* function) {
    return any_of(instructions_of<CallInst>(*function), [](const CallInst* call) {
      return simd::is_device_copy(call) && cast<GlobalValue>(call->getArgOperand(0))->hasLocalLinkage();
    });
  });
}

// `model` is lockstep_run_threads, of backend/object.hpp.
Function* make_loop(Function& model, Function& thread, const Options& options) {
  ValueToValueMapTy map;
  map[model.getParent()->getFunction("lockstep_thread")] = &thread;
  Function* loop = CloneFunction(&model, map);
  loop->setName(thread.getName() + "s");
  loop->setLinkage(GlobalValue::InternalLinkage);
  loop->addFnAttr(marks::device);
  if (thread.hasOptSize() && !loop->hasOptNone()) loop->addFnAttr(Attribute::OptimizeForSize);
  // addr2line loses the calls that are inlined from another unit of debug information.
  if (options.checks) thread.addFnAttr(Attribute::NoInline);
  if (options.checks || thread.hasOptNone() || thread.hasFnAttribute(simd::ranked)) return loop;
  thread.removeFnAttr(Attribute::NoInline);
  thread.addFnAttr(Attribute::AlwaysInline);
  return loop;
}

bool may_launch_children(Function& thread) {
  const auto is_elsewhere = [](const Function* callee) {
    return callee->isDeclaration() && callee->hasFnAttribute(marks::device);
  };
  return reaches_device_runtime(thread) || reaches_unknown_callee(thread) ||
         any_of(reachable_from(thread), is_elsewhere);
}

struct Source {
  Function& thread;
  Function& stub;
  const MDNode& description;
  Constant* mangled_name;

  // clang ends the signature with the template's arguments.
  bool is_instance() const {
    return cast<MDString>(description.getOperand(marks::signature))->getString().ends_with("]");
  }
};

// Takes the front end's marks off, since copies of the function must not have them.
Source take_source(Function& thread, const StringMap<Function*>& stubs) {
  const StringRef key = thread.getFnAttribute(marks::kernel).getValueAsString();
  // A key is the mangled name, and then a number that tells equal names apart.
  const Source source{thread, *stubs.lookup(key), *thread.getMetadata(marks::description),
                      text_constant(*thread.getParent(), key.split('#').first)};
  thread.setMetadata(marks::description, nullptr);
  thread.removeFnAttr(marks::kernel);
  thread.setLinkage(GlobalValue::InternalLinkage);
  return source;
}

// A file that has so many seldom launches more than a few of them.
bool has_many_instances(ArrayRef<Source> sources, simd::Inliner& inliner) {
  uint64_t size = 0;
  for (const Source& source : sources) {
    if (source.is_instance()) size += inliner.flatten(source.thread).getInstructionCount();
  }
  return size > most_for_instances;
}

// Few launches of a postponed kernel run on fibers, so the build spends nothing on optimising its scalar code.
Function* as_it_stands(Function& flattened) {
  ValueToValueMapTy map;
  Function* copy = CloneFunction(&flattened, map);
  for (const auto kind : {Attribute::AlwaysInline, Attribute::OptimizeForSize, Attribute::MinSize})
    copy->removeFnAttr(kind);
  copy->addFnAttr(Attribute::NoInline);
  copy->addFnAttr(Attribute::OptimizeNone);
  return copy;
}

// Such PTX is an error unless the optimiser finds that it cannot run.
bool reaches_refused_ptx(Function& thread) {
  return any_of(reachable_from(thread), [](const Function* function) { return ptx::is_refusal(*function); });
}

struct Code {
  Function* scalar;
  Constant* vectors;
};

Code compile(Function& thread, simd::Inliner& inliner, unsigned thread_limit, bool postpones, const Options& options) {
  Code code{&thread, nullptr};
  if (postpones && simd::may_vectorise(inliner.flatten(thread), thread_limit))
    code.vectors = postpone_kernel(inliner.flatten(thread), thread_limit, options);
  const bool is_postponed = code.vectors != nullptr;
  if (options.vectorises && !is_postponed) {
    code.vectors =
        simd::compile_kernel(thread, inliner.flatten(thread), thread_limit, options.explains ? &errs() : nullptr);
  }
  if (options.checks || thread.hasOptNone()) return code;
  if (options.rehearses) {
    if (Function* ranked = simd::in_lock_step(thread, inliner)) code.scalar = ranked;
  } else if (is_postponed && !reaches_refused_ptx(inliner.flatten(thread))) {
    code.scalar = as_it_stands(inliner.flatten(thread));
  }
  return code;
}

Constant* lower_kernel(const Source& source, Function& model, simd::Inliner& inliner, bool postpones,
                       const Options& options) {
  Function &thread = source.thread, &stub = source.stub;
  const MDNode& description = source.description;
  Module& object = *thread.getParent();
  // Another file's instance of the same template would use that file's variables.
  if (!options.is_relocatable && stub.hasLinkOnceLinkage() && uses_own_variables(thread)) internalise(stub);
  const auto text = [&](unsigned index) {
    return text_constant(object, cast<MDString>(description.getOperand(index))->getString());
  };
  // The checker reports host pointers itself.
  const DenseSet<uint64_t> followed =
      options.checks ? DenseSet<uint64_t>() : followed_pointers(inliner.flatten(thread));
  SmallVector<Constant*> sizes, offsets, follows;
  for (const MDOperand& operand : drop_begin(description.operands(), marks::first_parameter)) {
    const auto& parameter = *cast<MDNode>(operand);
    const uint64_t offset = number_at(parameter, marks::offset);
    sizes.push_back(number(object, number_at(parameter, marks::bytes)));
    offsets.push_back(number(object, offset));
    follows.push_back(
        number(object, number_at(parameter, marks::is_data_pointer) != 0 && followed.contains(offset), 8));
  }
  const uint64_t limit = number_at(description, marks::thread_limit), shared_bytes = static_shared_bytes(thread);
  const bool launches = (options.is_relocatable || has_device_runtime(object)) && may_launch_children(thread);
  const Code code = compile(thread, inliner, limit, postpones, options);
  return ConstantStruct::getAnon(
      {text(marks::signature), &stub, number(object, sizes.size()), array_constant(object, sizes),
       array_constant(object, offsets), array_constant(object, follows),
       number(object, number_at(description, marks::argument_bytes)), text(marks::parameter_types),
       make_loop(model, *code.scalar, options), or_null(object, code.vectors), number(object, shared_bytes),
       number(object, limit, 32), number(object, options.checks, 8), number(object, 1, 8),
       number(object, options.cuda_arch / 10, 16), number(object, launches, 8), source.mangled_name});
}

bool may_wait(Function& loop) {
  return any_of(reachable_from(loop), [](Function* function) {
    if (is_contained({"lockstep_poll", "lockstep_yield", "lockstep_offer_core"}, function->getName())) return true;
    if (function->isDeclaration()) return function->hasFnAttribute(marks::device);
    return any_of(instructions_of<CallBase>(*function), [](const CallBase* call) { return call->isIndirectCall(); });
  });
}

}  // namespace

std::vector<Constant*> lower_kernels(Module& object, const Options& options, Postponing postponing) {
  Function& model = *object.getFunction("lockstep_run_threads");
  StringMap<Function*> stubs;
  SmallVector<Function*> threads;
  for (Function& function : object) {
    if (is_device_code(function)) take_instruction_set(model, function);
    if (function.hasFnAttribute(marks::stub))
      stubs[function.getFnAttribute(marks::stub).getValueAsString()] = &function;
    if (function.hasFnAttribute(marks::kernel)) threads.push_back(&function);
  }
  SmallPtrSet<Function*, 8> askers;
  if (Function* asked = object.getFunction("lockstep_active_lanes")) inline_askers(*asked, askers);

  SmallVector<Source> sources;
  for (Function* thread : threads) sources.push_back(take_source(*thread, stubs));
  simd::Inliner inliner;
  // A worker launches a kernel's children, which may be another file's, and must not wait for the loader's lock.
  if (options.is_relocatable || has_device_runtime(object)) postponing = Postponing::none;
  if (postponing == Postponing::many_instances && !has_many_instances(sources, inliner)) postponing = Postponing::none;
  std::vector<Constant*> entries;
  for (const Source& source : sources) {
    const bool postpones = postponing == Postponing::all || (postponing != Postponing::none && source.is_instance());
    entries.push_back(lower_kernel(source, model, inliner, postpones, options));
  }
  model.eraseFromParent();
  return entries;
}

void define_file_table(Module& object, ArrayRef<Constant*> kernels, ArrayRef<Constant*> variables) {
  Constant* table = array_constant(object, kernels);
  if (auto* global = dyn_cast<GlobalVariable>(table)) {
    global->setName(table_name);
    global->setConstant(false);
  }
  object.getNamedGlobal("lockstep_file")
      ->replaceAllUsesWith(private_constant(
          object,
          ConstantStruct::getAnon({table, number(object, kernels.size()), array_constant(object, variables),
                                   number(object, variables.size()), number(object, has_device_runtime(object), 8)})));
}

void note_waiting_kernels(Module& object) {
  GlobalVariable* table = object.getNamedGlobal(table_name);
  if (table == nullptr) return;
  SmallVector<Constant*> entries;
  for (Value* entry : table->getInitializer()->operand_values()) {
    SmallVector<Constant*> members;
    for (Value* member : cast<Constant>(entry)->operand_values()) members.push_back(cast<Constant>(member));
    members[may_wait_member] = number(object, may_wait(*cast<Function>(members[run_threads_member])), 8);
    entries.push_back(ConstantStruct::getAnon(members));
  }
  table->setInitializer(ConstantArray::get(cast<ArrayType>(table->getValueType()), entries));
}

}  // namespace lockstep::detail::lower

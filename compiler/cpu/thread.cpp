#include "thread.hpp"

#include <llvm/IR/ConstantRange.h>

#include "compiler/entry_points.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr std::pair<Primitive, StringLiteral> primitive_names[] = {
    {Primitive::barrier, "lockstep_barrier"},
    {Primitive::yield, "lockstep_yield"},
    {Primitive::ballot, "lockstep_ballot"},
    {Primitive::read_lane, "lockstep_read_lane"},
    {Primitive::synchronize, "lockstep_synchronize"},
    {Primitive::active_lanes, "lockstep_active_lanes"},
    {Primitive::lane, "lockstep_lane"},
    {Primitive::dynamic_shared, "lockstep_dynamic_shared"},
    {Primitive::increment, "lockstep_increment"},
    {Primitive::decrement, "lockstep_decrement"},
    {Primitive::read_ahead, "lockstep_read_ahead"},
    {Primitive::prefetch, "lockstep_prefetch"},
    {Primitive::suspend, "lockstep_suspend"},
};

void describe_inputs(Function& function) {
  const auto describe = [&](unsigned input, const Twine& name, uint64_t least, uint64_t greatest) {
    function.getArg(input)->setName(name);
    const ConstantRange range(APInt(32, least), APInt(32, greatest + 1));
    function.addParamAttr(input, Attribute::get(function.getContext(), Attribute::Range, range));
  };
  function.getArg(packed_arguments)->setName("arguments");
  function.getArg(shared_memory)->setName("shared");
  function.getArg(dynamic_shared_memory)->setName("dynamic");
  function.getArg(private_memory)->setName("private");
  function.addParamAttr(packed_arguments, Attribute::NoAlias);
  function.addParamAttr(packed_arguments, Attribute::ReadOnly);
  describe(lane_index, "lane", 0, 63);
  describe(lane_count, "lanes", 8, 64);
  describe(vote_count, "votes", 0, 1024);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Twine suffix("xyz"[axis]);
    const uint64_t most_blocks = axis == 0 ? INT32_MAX : UINT16_MAX;
    describe(thread_index + axis, "thread." + suffix, 0, 1023);
    describe(block_index + axis, "block." + suffix, 0, most_blocks - 1);
    describe(block_size + axis, "size." + suffix, 1, 1024);
    describe(grid_size + axis, "grid." + suffix, 1, most_blocks);
    describe(block_origin + axis, "origin." + suffix, 0, std::min(small_grid_threads, most_blocks * 1024));
  }
}

template <class Predicate>
bool only_leads_to(const Value* pointer, Predicate predicate) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return all_of(objects, predicate);
}

}  // namespace

void copy_target(const Function& model, Function& function) {
  for (const Attribute attribute : model.getAttributes().getFnAttrs()) {
    const bool kept = attribute.isStringAttribute() || attribute.hasAttribute(Attribute::SanitizeAddress) ||
                      attribute.hasAttribute(Attribute::SanitizeThread) || attribute.hasAttribute(Attribute::UWTable);
    if (kept) function.addFnAttr(attribute);
  }
  function.setDoesNotThrow();
}

Function* make_thread_function(Function& model, const Twine& name, ArrayRef<Type*> more) {
  LLVMContext& context = model.getContext();
  SmallVector<Type*> parameters(lane_index, PointerType::get(context, 0));
  parameters.resize(input_count, Type::getInt32Ty(context));
  parameters.append(more.begin(), more.end());
  Function* function = Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                                        Function::InternalLinkage, name, model.getParent());
  copy_target(model, *function);
  describe_inputs(*function);
  return function;
}

Primitive primitive_of(const Function* function) {
  if (function == nullptr) return Primitive::none;
  if (function->getName().starts_with(warp_function_prefix)) return Primitive::warp_function;
  for (const auto& [primitive, name] : primitive_names) {
    if (function->getName() == name) return primitive;
  }
  return Primitive::none;
}

Primitive primitive_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr ? primitive_of(call->getCalledFunction()) : Primitive::none;
}

bool calls(const Function& function, Primitive primitive) {
  return any_of(instructions(function), [&](const Instruction& step) { return primitive_of(step) == primitive; });
}

bool calls(const Loop& loop, Primitive primitive) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& step) { return primitive_of(step) == primitive; });
  });
}

FunctionCallee declare(Module& module, Primitive primitive, FunctionType* type) {
  const auto* entry = find_if(primitive_names, [&](const auto& named) { return named.first == primitive; });
  FunctionCallee callee = module.getOrInsertFunction(entry->second, type);
  cast<Function>(callee.getCallee())->setConvergent();
  return callee;
}

bool waits_for_lanes(const Instruction& instruction) {
  return is_warp_operation(primitive_of(instruction)) && primitive_of(instruction) != Primitive::active_lanes;
}

bool names_whole_warp(const Instruction& instruction) {
  const auto* mask = waits_for_lanes(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(0)) : nullptr;
  return mask != nullptr && mask->getZExtValue() == UINT32_MAX;
}

bool is_volatile_access(const Instruction& instruction) {
  const Value* address = getLoadStorePointerOperand(&instruction);
  return address != nullptr && instruction.isVolatile() && !isa<AllocaInst>(getUnderlyingObject(address));
}

bool is_local(const Value* pointer) {
  return only_leads_to(pointer, [](const Value* object) {
    return is_input(object, shared_memory) || is_input(object, dynamic_shared_memory) ||
           is_input(object, private_memory);
  });
}

bool is_argument(const Value* pointer) {
  return only_leads_to(pointer, [](const Value* object) { return is_input(object, packed_arguments); });
}

bool is_device_copy(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == "lockstep_device_copy";
}

bool is_global(const Value* pointer) {
  return only_leads_to(pointer, [](const Value* object) {
    const auto* load = dyn_cast<LoadInst>(object);
    return isa<GlobalVariable>(object) || is_device_copy(object) ||
           (load != nullptr && is_argument(load->getPointerOperand()));
  });
}

}  // namespace lockstep::detail::simd

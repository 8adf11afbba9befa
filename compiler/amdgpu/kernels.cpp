// A kernel has one parameter for each of the source's, since ROCm copies arguments by what the code object says of
// them.
#include <llvm/IR/InlineAsm.h>

#include "passes.hpp"

namespace lockstep::detail::amdgpu {
namespace {

struct Parameter {
  uint64_t offset, bytes;
  Align alignment;
  bool is_data_pointer, is_restrict;

  // Anything else stays in the memory of the arguments.
  bool is_scalar() const { return bytes <= 8 && alignment == bytes; }

  Type* type(LLVMContext& context) const {
    if (is_scalar() && !is_data_pointer) return Type::getIntNTy(context, 8 * bytes);
    return PointerType::get(context, is_scalar() ? global_space : constant_space);
  }
};

SmallVector<Parameter> parameters_of(const MDNode& description) {
  SmallVector<Parameter> parameters;
  for (const MDOperand& operand : drop_begin(description.operands(), marks::first_parameter)) {
    const auto field = [&](unsigned index) { return lower::number_at(*cast<MDNode>(operand), index); };
    parameters.push_back({field(marks::offset), field(marks::bytes), Align(field(marks::alignment)),
                          field(marks::is_data_pointer) != 0, field(marks::is_restrict) != 0});
  }
  return parameters;
}

bool shares_memory(Function& kernel) {
  return any_of(reachable_from(kernel), [](const Function* callee) {
    const StringRef name = callee->getName();
    if (callee->isDeclaration())
      return name.ends_with(held_suffix) ||
             is_contained({"lockstep_barrier", "lockstep_plain_barrier", "lockstep_arrive", "lockstep_synchronize",
                           "lockstep_meet_other_blocks", "lockstep_empty_private_cache"},
                          name);
    return any_of(instructions(*callee), [](const Instruction& step) {
      const auto* call = dyn_cast<CallBase>(&step);
      return step.isAtomic() || (call != nullptr && call->isIndirectCall());
    });
  });
}

// __restrict__ does not speak of other threads, which may write while this one is in a call or at a fence. LLVM allows
// for that once the pointer has escaped.
void let_escape(IRBuilder<>& builder, Argument& pointer) {
  auto* type = FunctionType::get(builder.getVoidTy(), pointer.getType(), false);
  builder.CreateCall(InlineAsm::get(type, "", "s", true), &pointer)->setOnlyAccessesInaccessibleMemory();
}

// Where the kernel finds the parameter's bytes.
Value* receive(IRBuilder<>& builder, const Parameter& parameter, Argument& argument) {
  if (!parameter.is_scalar()) {
    argument.addAttr(
        Attribute::getWithByRefType(builder.getContext(), ArrayType::get(builder.getInt8Ty(), parameter.bytes)));
    argument.addAttr(Attribute::getWithAlignment(builder.getContext(), parameter.alignment));
    return builder.CreateAddrSpaceCast(&argument, builder.getPtrTy());
  }
  if (parameter.is_restrict) argument.addAttr(Attribute::NoAlias);
  if (parameter.is_restrict && shares_memory(*argument.getParent())) let_escape(builder, argument);
  Value* value = parameter.is_data_pointer ? builder.CreateAddrSpaceCast(&argument, builder.getPtrTy()) : &argument;
  AllocaInst* copy = builder.CreateAlloca(value->getType());
  builder.CreateStore(value, copy);
  return copy;
}

// The thread has read its arguments from one buffer, and has promised the alignment that they have there.
void redirect_reads(Value& address, uint64_t offset, ArrayRef<Parameter> parameters, ArrayRef<Value*> places) {
  for (Use& use : make_early_inc_range(address.uses())) {
    auto* step = cast<Instruction>(use.getUser());
    APInt distance(64, 0);
    auto* further = dyn_cast<GetElementPtrInst>(step);
    if (further != nullptr && further->accumulateConstantOffset(data_layout(*step->getFunction()), distance)) {
      redirect_reads(*further, offset + distance.getZExtValue(), parameters, places);
      further->eraseFromParent();
      continue;
    }
    const size_t index = partition_point(parameters, [&](const Parameter& each) { return each.offset <= offset; }) -
                         parameters.begin() - 1;
    const uint64_t within = offset - parameters[index].offset;
    IRBuilder<> builder(step);
    use.set(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), places[index], within));
    const Align alignment = commonAlignment(parameters[index].alignment, within);
    if (auto* load = dyn_cast<LoadInst>(step)) load->setAlignment(alignment);
    if (auto* copy = dyn_cast<MemTransferInst>(step)) copy->setSourceAlignment(alignment);
  }
}

// __launch_bounds__ asks for room for so many blocks on a multiprocessor, whose four SIMD units share the wavefronts.
void set_bounds(Function& kernel, const MDNode& description) {
  constexpr uint64_t most_threads = 1024, threads_a_round = 4 * 64, most_wavefronts = 8;
  const uint64_t limit = lower::number_at(description, marks::thread_limit);
  const uint64_t threads = limit != 0 ? std::min(limit, most_threads) : most_threads;
  kernel.addFnAttr("amdgpu-flat-work-group-size", "1," + std::to_string(threads));
  kernel.addFnAttr("uniform-work-group-size", "true");
  if (const uint64_t blocks = lower::number_at(description, marks::resident_blocks); blocks > 1)
    kernel.addFnAttr(
        "amdgpu-waves-per-eu",
        std::to_string(std::min(divideCeil(blocks * alignTo(threads, 64), threads_a_round), most_wavefronts)));
}

void make_kernel(Function& thread) {
  Module& device = *thread.getParent();
  LLVMContext& context = device.getContext();
  const MDNode& description = *thread.getMetadata(marks::description);
  const SmallVector<Parameter> parameters = parameters_of(description);
  const auto types = to_vector(map_range(parameters, [&](const Parameter& each) { return each.type(context); }));
  // Device code may have taken the address of the host's stub.
  if (Function* stub = device.getFunction(kernel_name(thread))) stub->setName(stub->getName() + ".stub");
  Function* kernel = Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                      Function::ExternalLinkage, kernel_name(thread), device);
  kernel->setCallingConv(CallingConv::AMDGPU_KERNEL);
  kernel->setVisibility(GlobalValue::ProtectedVisibility);
  kernel->addFnAttrs(AttrBuilder(context, thread.getAttributes().getFnAttrs()));
  kernel->setDoesNotRecurse();
  // These serve OpenCL's launches from a kernel. ROCm 5 crashes on a code object that asks for them.
  for (const char* unused : {"amdgpu-no-default-queue", "amdgpu-no-completion-action"}) kernel->addFnAttr(unused);
  kernel->setSubprogram(thread.getSubprogram());
  set_bounds(*kernel, description);
  kernel->splice(kernel->end(), &thread);

  IRBuilder<> builder(&kernel->getEntryBlock().front());
  builder.SetCurrentDebugLocation({});
  SmallVector<Value*> places;
  for (const auto& [parameter, argument] : zip(parameters, kernel->args()))
    places.push_back(receive(builder, parameter, argument));
  const auto counts_at_barriers = [](const Function* callee) { return callee->getName() == "lockstep_arrive"; };
  if (any_of(reachable_from(*kernel), counts_at_barriers))
    call_library(builder, "lockstep_open_barriers", builder.getVoidTy());
  redirect_reads(*thread.getArg(0), 0, parameters, places);
  thread.eraseFromParent();
}

}  // namespace

void make_kernels(Module& device) {
  for (Function& function : make_early_inc_range(device)) {
    if (function.hasMetadata(marks::description)) make_kernel(function);
  }
}

}  // namespace lockstep::detail::amdgpu

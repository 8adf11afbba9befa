#include "children.hpp"

#include "compiler/passes/children.hpp"

namespace lockstep::detail::amdgpu {
namespace {

using lower::find_linked_kernels;
using lower::LinkedKernel;

constexpr StringLiteral parent_mark = "lockstep-parent";

// It is a ParentArgument of backends/hip/frontend/request_log.hpp, and follows the program's own parameters.
void add_parent_parameter(Function& thread) {
  const MDNode& description = *thread.getMetadata(marks::description);
  const uint64_t offset = alignTo(lower::number_at(description, marks::argument_bytes), 8);
  IRBuilder<> builder(&*thread.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto number = [&](uint64_t value) { return ConstantAsMetadata::get(builder.getInt64(value)); };
  SmallVector<Metadata*> fields(description.operands());
  fields.push_back(MDNode::get(thread.getContext(), {number(offset), number(16), number(8), number(0), number(0)}));
  thread.setMetadata(marks::description, MDNode::get(thread.getContext(), fields));
  thread.addFnAttr(parent_mark);
  Value* place = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), thread.getArg(0), offset);
  call_library(builder, "lockstep_begin_parent", builder.getVoidTy(), place);
}

}  // namespace

void link_children(Module& device) {
  const SmallVector<LinkedKernel> kernels = find_linked_kernels(device);
  if (kernels.empty()) return;
  for (const auto& [index, kernel] : enumerate(kernels)) {
    if (kernel.is_parent) add_parent_parameter(*kernel.thread);
    Function* named = device.getFunction(kernel_name(*kernel.thread));
    if (named == nullptr) continue;
    Constant* number = ConstantInt::get(Type::getInt64Ty(device.getContext()), index + 1);
    named->replaceAllUsesWith(ConstantExpr::getIntToPtr(number, named->getType()));
    named->eraseFromParent();
  }
  // The link refuses any other kernel that device code still reaches.
  for (Function& function : device) {
    if (function.hasFnAttribute(marks::identifier)) function.addFnAttr(marks::device);
  }
}

void name_parent_parameters(Module& device) {
  for (Function& kernel : device) {
    if (!kernel.hasFnAttribute(parent_mark) || kernel.getCallingConv() != CallingConv::AMDGPU_KERNEL) continue;
    SmallVector<Metadata*> names(kernel.arg_size(), MDString::get(device.getContext(), ""));
    names.back() = MDString::get(device.getContext(), marks::parent_parameter);
    kernel.setMetadata("kernel_arg_name", MDNode::get(device.getContext(), names));
  }
}

// The entries are as in backends/hip/frontend/linked_kernels.hpp.
void list_linked_kernels(Module& object, Module* device) {
  GlobalVariable* declared = object.getNamedGlobal("lockstep_linked_kernels");
  if (declared == nullptr) return;
  IRBuilder<> builder(object.getContext());
  auto* type = StructType::get(builder.getPtrTy(), builder.getInt32Ty(), builder.getInt32Ty(), builder.getInt8Ty());
  SmallVector<Constant*> entries;
  for (const LinkedKernel& kernel : device != nullptr ? find_linked_kernels(*device) : SmallVector<LinkedKernel>()) {
    entries.push_back(ConstantStruct::get(type, builder.CreateGlobalString(kernel_name(*kernel.thread), "", 0, &object),
                                          builder.getInt32(kernel.parameter_count),
                                          builder.getInt32(kernel.argument_bytes), builder.getInt8(kernel.is_parent)));
  }
  entries.push_back(Constant::getNullValue(type));
  declared->replaceAllUsesWith(
      lower::private_constant(object, ConstantArray::get(ArrayType::get(type, entries.size()), entries)));
}

}  // namespace lockstep::detail::amdgpu

#include "children.hpp"

namespace lockstep::detail::lower {
namespace {

bool is_of_device_runtime(const Function& function) { return function.getName().starts_with("lockstep_child_"); }

// Nothing calls it. The runtime knows the kernel by its address.
Function* make_bare_stub(Module& host, const Function& kernel, StringRef key) {
  Function* stub = Function::Create(kernel.getFunctionType(), Function::InternalLinkage, kernel.getName(), host);
  stub->addFnAttr(marks::stub, key);
  IRBuilder<>(BasicBlock::Create(host.getContext(), "", stub)).CreateRetVoid();
  return stub;
}

}  // namespace

bool has_device_runtime(const Module& device) { return any_of(device, is_of_device_runtime); }

bool reaches_device_runtime(Function& function) {
  return any_of(reachable_from(function), [](const Function* callee) { return is_of_device_runtime(*callee); });
}

bool reaches_unknown_callee(Function& function) {
  return any_of(reachable_from(function), [](Function* callee) {
    return any_of(instructions_of<CallBase>(*callee), [](const CallBase* call) { return call->isIndirectCall(); });
  });
}

SmallVector<LinkedKernel> find_linked_kernels(Module& device) {
  SmallVector<LinkedKernel> kernels;
  if (!has_device_runtime(device)) return kernels;
  const bool pointers_may_launch =
      any_of(device, [](Function& function) { return function.hasAddressTaken() && reaches_device_runtime(function); });
  for (Function& thread : device) {
    if (!thread.hasFnAttribute(marks::kernel)) continue;
    const MDNode& description = *thread.getMetadata(marks::description);
    kernels.push_back({&thread, description.getNumOperands() - marks::first_parameter,
                       number_at(description, marks::argument_bytes),
                       reaches_device_runtime(thread) || (pointers_may_launch && reaches_unknown_callee(thread))});
  }
  if (none_of(kernels, [](const LinkedKernel& kernel) { return kernel.is_parent; })) kernels.clear();
  return kernels;
}

SmallVector<std::pair<Function*, Function*>> give_children_stubs(Module& host, Module& device) {
  StringMap<Function*> stubs;
  for (Function& function : host) stubs[function.getFnAttribute(marks::stub).getValueAsString()] = &function;
  SmallVector<std::pair<Function*, Function*>> pairs;
  for (const Function& thread : device) {
    Function* named = thread.hasFnAttribute(marks::kernel) ? device.getFunction(kernel_name(thread)) : nullptr;
    if (named == nullptr || named->use_empty()) continue;
    const StringRef key = thread.getFnAttribute(marks::kernel).getValueAsString();
    Function* stub = stubs.lookup(key);
    pairs.emplace_back(named, stub != nullptr ? stub : make_bare_stub(host, *named, key));
  }
  return pairs;
}

}  // namespace lockstep::detail::lower

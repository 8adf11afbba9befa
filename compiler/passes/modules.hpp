// What the lowering for a CPU and that for an AMD GPU have in common.
#pragma once

#include "compiler/marks.hpp"
#include "compiler/ptx/target.hpp"

namespace lockstep::detail::lower {

struct Options {
  bool vectorises = false;
  bool explains = false;
  bool checks = false;     // --check
  bool rehearses = false;  // --as
  bool is_relocatable = false;
  bool contracts = false;  // --fmad
  unsigned cuda_arch = 0;
  // For a GPU, on which a narrow scope or a weak order costs less.
  SyncScope::ID (*sync_scope)(LLVMContext&, ptx::Scope) = nullptr;
};

inline SyncScope::ID amd_sync_scope(LLVMContext& context, ptx::Scope scope) {
  if (scope == ptx::Scope::system) return SyncScope::System;
  return context.getOrInsertSyncScopeID(scope == ptx::Scope::block ? "workgroup" : "agent");
}

inline bool is_device_code(const Function& function) {
  return !function.isDeclaration() && function.hasFnAttribute(marks::device);
}

// The device's name for the kernel whose threads this function runs.
inline StringRef kernel_name(const Function& thread) { return thread.getName().drop_back(StringRef(".thread").size()); }

inline void internalise(GlobalValue& value) {
  value.setLinkage(GlobalValue::InternalLinkage);
  if (auto* object = dyn_cast<GlobalObject>(&value)) object->setComdat(nullptr);
}

inline uint64_t number_at(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

// With `is_outline`, it leaves out the functions' bodies.
std::unique_ptr<Module> read_side(const std::string& file, LLVMContext& context, bool is_outline = false);

// An error ends the process.
void link_into(Module& module, std::unique_ptr<Module> other, bool only_what_is_needed = false);

void remove_unused(Module& module);
void drop_kernels_without_stubs(const Module& host, Module& device);

// The functions that this one may call by name, and itself.
SetVector<Function*> reachable_from(Function& function);

// In each chosen function that uses the variable, replaces it by what `find` makes at that function's start.
void replace_in_functions(GlobalValue& variable, function_ref<bool(const Function&)> is_chosen,
                          function_ref<Value*(IRBuilder<>&)> find);
inline void replace_in_device_code(GlobalValue& variable, function_ref<Value*(IRBuilder<>&)> find) {
  replace_in_functions(variable, is_device_code, find);
}

Constant* private_constant(Module& module, Constant* value);

// Gives a fence or an atomic access this scope. An access then orders nothing.
void relax(Instruction& step, SyncScope::ID scope);

// device_ptx.cpp

// Makes plain IR of inline PTX.
void read_ptx(Module& device, const Options& options);

// Adds a whole module of PTX to `device`, which is the front end's module of lockstep/ptx_library.hpp. If that fails,
// it says why in the log.
bool read_ptx_module(StringRef text, Module& device, const Options& options, raw_ostream& log);

// Once the code has been optimised: ends the compilation if a kernel can still reach PTX that could not be read.
void report_refused_ptx(const Module& object);

// library_calls.cpp

// Sends device code's calls of printf, assert, malloc and their kin to the runtime.
void redirect_library_calls(Module& device, const Options& options);

// For --check.
void check_alignment(IRBuilder<>& builder, Value* address, Align alignment);

}  // namespace lockstep::detail::lower

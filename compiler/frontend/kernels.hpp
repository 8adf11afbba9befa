// A kernel on its two sides: the stub that launches it, and the function that runs one of its threads.
#pragma once

#include "spaces.hpp"
#include "token_stream.hpp"

namespace lockstep::detail::frontend {

struct Kernel {
  FunctionDecl* definition;
  std::string key;  // The same on both sides, even where one has a lambda that the other lacks.
};

// The arguments are copied bit by bit, one after another, each at its own alignment.
struct Slot {
  uint64_t offset, bytes;
  llvm::Align alignment;
  bool is_data_pointer, is_restrict;
};

std::vector<Slot> lay_out(ArrayRef<QualType> parameters, const ASTContext& context);

// Finds the kernels that the file defines, and makes clang's code show where each parameter lies.
std::vector<Kernel> prepare_kernels(ASTContext& context, const Declarations& declarations, const TokenStream& tokens);

// `function` is what clang has made of the kernel: with an empty body, and with its own.
void make_stub(const Kernel& kernel, llvm::Function& function);
void make_thread(const Kernel& kernel, llvm::Function& function);

}  // namespace lockstep::detail::frontend

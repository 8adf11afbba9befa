// Lowers statements to IR, and reports those that cannot be.
#pragma once

#include "step.hpp"

namespace lockstep::detail::ptx {

// Adds the statement's code at the builder's place. Gives the reason if it cannot, and the IR is then still valid.
std::optional<std::string> lower(const Context& context, const Statement& statement);

// For Context::has_counted_barriers.
bool is_counted_barrier(const Statement& statement);

// Leaves a call that stands for an error. The optimiser removes it where no kernel can reach it.
void refuse(IRBuilder<>& ir, StringRef place, StringRef reason);

// The messages for those that are left.
std::vector<std::string> remaining_refusals(const Module& module);
bool is_refusal(const llvm::Function& function);

}  // namespace lockstep::detail::ptx

// Finds what sends a kernel to fibers.
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/TargetParser/Triple.h>

#include "../math_functions.hpp"
#include "../report.hpp"
#include "passes.hpp"

namespace lockstep::detail::simd {
namespace {

constexpr unsigned most_instructions = 20000;
constexpr uint64_t most_private_bytes = 64 << 10;

// Whether a function that is only declared is sure to reach no barrier and no warp operation.
bool is_harmless(const Function& function) {
  const StringRef name = function.getName();
  // Each lane would wait for the first one to finish the initialisation.
  if (name.starts_with("__cxa_guard")) return false;
  const StringRef prefixes[] = {"lockstep_", "__ubsan_", "clock",    "sincos",   "remquo",
                                "nan",       "__mulsc3", "__muldc3", "__divsc3", "__divdc3"};
  if (function.isIntrinsic() || math_function_of(&function) != nullptr ||
      any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); })) {
    return true;
  }
  LibFunc known{};
  const TargetLibraryInfoImpl library{Triple(function.getParent()->getTargetTriple())};
  return TargetLibraryInfo(library).getLibFunc(function, known);
}

bool may_be_a_lock(const Instruction& instruction) {
  return (instruction.isAtomic() && (!instruction.use_empty() || isa<FenceInst>(instruction))) ||
         is_volatile_access(instruction);
}

class CallChecker {
 public:
  // `caller` is null for the kernel itself, which may synchronise.
  std::optional<std::string> check(const Function& function, const Function* caller) {
    for (const Instruction& instruction : instructions(function)) {
      if (caller != nullptr && may_be_a_lock(instruction)) {
        return "'" + readable_name(*caller) + "' cannot be inlined, and it may wait for another thread";
      }
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr || call->isInlineAsm()) continue;
      const auto* callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (callee == nullptr) return "it calls through a pointer or a virtual function";
      const Primitive primitive = primitive_of(callee);
      if (primitive == Primitive::barrier || primitive == Primitive::yield || is_warp_operation(primitive)) {
        if (caller != nullptr) return "'" + readable_name(*caller) + "' cannot be inlined, and it synchronises";
      } else if (callee->isDeclaration()) {
        if (!is_harmless(*callee)) return "it calls '" + readable_name(*callee) + "', whose body is not in this file";
      } else if (primitive == Primitive::none && !is_for_one_lane(callee) && seen_.insert(callee).second) {
        if (auto obstacle = check(*callee, caller != nullptr ? caller : callee)) return obstacle;
      }
    }
    return std::nullopt;
  }

 private:
  SmallPtrSet<const Function*, 8> seen_;
};

}  // namespace

std::optional<std::string> find_obstacle(Function& function) {
  if (function.getInstructionCount() > most_instructions) {
    return "it has more than " + std::to_string(most_instructions) + " instructions once its calls are inlined";
  }
  if (uses_long_double(function)) return "it computes in long double";
  uint64_t private_bytes = 0;
  for (const Instruction& instruction : instructions(function)) {
    if (isa<IndirectBrInst, CallBrInst>(instruction)) return "it has a computed goto";
    const auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (variable == nullptr) continue;
    if (!variable->isStaticAlloca()) return "it has an array of variable length";
    if (variable->getAlign() > Align(64)) return "a variable is aligned to more than 64 bytes";
    private_bytes += variable->getAllocationSize(data_layout(function)).value_or(TypeSize::getZero());
  }
  if (private_bytes > most_private_bytes) {
    return "a thread's arrays take more than " + std::to_string(most_private_bytes >> 10) + " KiB";
  }
  return CallChecker().check(function, nullptr);
}

}  // namespace lockstep::detail::simd

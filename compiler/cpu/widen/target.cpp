#include "target.hpp"

#include <llvm/TargetParser/Triple.h>

namespace lockstep::detail::simd {

Target::Target(const Function& function) {
  SmallVector<StringRef> features;
  function.getFnAttribute("target-features").getValueAsString().split(features, ',');
  const auto has = [&](auto... names) { return (is_contained(features, names) && ...); };
  const Triple triple(function.getParent()->getTargetTriple());
  is_amd = function.getFnAttribute("target-cpu").getValueAsString().starts_with("znver");
  if (triple.isAArch64()) kind = Kind::neon;
  if (triple.isX86())
    kind = has("+avx512f", "+avx512bw", "+avx512vl") ? Kind::avx512 : has("+avx2", "+fma") ? Kind::avx2 : Kind::sse2;
}

void Target::tune(Function& function) const {
  if (kind < Kind::avx2) return;
  const std::string bits = std::to_string(8 * vector_bytes());
  // Otherwise the caller's depth decides whether each spilled register straddles two cache lines.
  function.addFnAttr(Attribute::getWithStackAlignment(function.getContext(), Align(vector_bytes())));
  function.addFnAttr("prefer-vector-width", bits);
  function.addFnAttr("min-legal-vector-width", bits);
  function.addFnAttr("target-features",
                     (function.getFnAttribute("target-features").getValueAsString() + ",+fast-gather").str());
}

}  // namespace lockstep::detail::simd

// What the instruction set offers. The passes emit LLVM's portable vectors, and ask this only to choose between forms.
#pragma once

#include "compiler/passes/llvm.hpp"

namespace lockstep::detail::simd {

struct Target {
  enum class Kind { other, sse2, neon, avx2, avx512 };

  explicit Target(const Function& function);

  unsigned vector_bytes() const { return kind == Kind::avx512 ? 64 : kind == Kind::avx2 ? 32 : 16; }

  bool has_masked_access(uint64_t bytes) const { return kind == Kind::avx512 || (kind == Kind::avx2 && bytes >= 4); }
  // AVX2's takes some forty operations on AMD's processors.
  bool has_fast_masked_store() const { return kind == Kind::avx512; }
  bool has_gather(uint64_t bytes) const { return kind >= Kind::avx2 && bytes >= 4; }
  // On AMD's processors it takes three times as long as a loop of stores.
  bool has_scatter(uint64_t bytes) const { return kind == Kind::avx512 && bytes >= 4 && !is_amd; }

  // Lets the code generator use the widest registers and the gathers, which its tuning would avoid.
  void tune(Function& function) const;

  Kind kind = Kind::other;
  bool is_amd = false;
};

}  // namespace lockstep::detail::simd

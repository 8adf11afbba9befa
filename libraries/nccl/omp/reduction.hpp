// The arithmetic of reductions, for each of NCCL's types.
#pragma once

#include <nccl.h>

#include <cstdint>
#include <vector>

namespace lockstep::detail::nccl {

// Stands for every operator of ncclRedOpCreatePreMulSum.
constexpr ncclRedOp_t weighted_sum = ncclNumOps;

size_t size_of(ncclDataType_t type);

// One rank's part.
struct Term {
  const char* values;
  uint64_t weight;  // Its first bytes hold an element.
};

// Combines the terms from first to last. Integers wrap round. Types that are narrower than float are combined as floats
// and rounded once. `output` may be the values of a term.
void combine(ncclDataType_t type, ncclRedOp_t op, const std::vector<Term>& terms, char* output, size_t count);

}  // namespace lockstep::detail::nccl

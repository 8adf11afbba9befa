// The lanes' addresses as one base and a vector of indices, which is what gathers take and the least to compute.
#pragma once

#include "widener.hpp"

namespace lockstep::detail::simd {

struct Addresses {
  Addresses(Widener& widener, const Value* pointer);

  // Of one lane's index, or of the vector of them.
  Value* at(Builder& builder, Value* some_index) const;
  Builder::Column column() const { return {index, index->getType()->getScalarType()}; }

  Value* base = nullptr;   // If null, `index` holds whole pointers.
  Value* index = nullptr;  // Signed.
  uint64_t scale = 1;
};

}  // namespace lockstep::detail::simd

// Chooses the layouts that a kernel is compiled for, and tells the runtime what it needs to choose among them.
#pragma once

#include "analyse/shapes.hpp"

namespace lockstep::detail::simd {

// A set of Trait.
uint32_t traits_of(const Shapes& shapes);

struct Choice {
  Layout layout;
  bool unmasked_copy;
};

SmallVector<Choice> layouts_for(const Shapes& shapes, uint32_t traits, unsigned thread_limit);

}  // namespace lockstep::detail::simd

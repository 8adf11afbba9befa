// The scopes and fences that loads, stores and atomic operations share.
#pragma once

#include "../table.hpp"

namespace lockstep::detail::ptx {

inline Scope scope_of(const Step& s) {
  return s.has("cta") ? Scope::block : s.has("sys") ? Scope::system : Scope::device;
}

inline void fence(Step& s, AtomicOrdering ordering, Scope scope) {
  s.ir.CreateFence(ordering, s.target.fence_scope(scope));
}

// Goes after an atomic access, and gives it back.
inline Value* weakened(Step& s, Value* access) {
  s.target.weaken(s.ir, *cast<Instruction>(access), scope_of(s), s.has("acquire") || s.has("acq_rel"));
  return access;
}

// Goes before a write.
inline void release_if_asked(Step& s) {
  if (s.has("release") || s.has("acq_rel")) fence(s, AtomicOrdering::Release, scope_of(s));
}

}  // namespace lockstep::detail::ptx

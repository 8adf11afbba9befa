// State that the constructors and destructors of a program's globals can rely on.
#pragma once

namespace lockstep::detail {

// An object that is made on first use and never destroyed.
template <class T>
T& immortal() {
  static T* const object = new T;
  return *object;
}

}  // namespace lockstep::detail

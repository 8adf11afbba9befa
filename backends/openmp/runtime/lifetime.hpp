// Objects that the constructors and destructors of a program's globals can rely on, and the end of the process.
#pragma once

#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <system_error>

#include "../../common/runtime/immortal.hpp"

namespace lockstep::detail {

// Ends the process, for a failure that no call could return.
[[noreturn]] inline void give_up(const std::string& reason) {
  std::fflush(nullptr);
  std::fprintf(stderr, "lockstep: %s.\n", reason.c_str());
  _exit(1);
}

// An object for each thread. Unlike a thread_local one, the main thread's is never destroyed.
template <class T>
T& per_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    const int error = pthread_key_create(&made, [](void* object) { delete static_cast<T*>(object); });
    if (error != 0) throw std::system_error(error, std::generic_category());
    return made;
  }();
  T* object = static_cast<T*>(pthread_getspecific(key));
  if (object == nullptr) {
    object = new T;
    pthread_setspecific(key, object);
  }
  return *object;
}

}  // namespace lockstep::detail

// What every part of the stand-in for the HSA runtime uses.
#pragma once

#include <hsa.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace lockstep::emulator {

inline constexpr uint64_t page_bytes = 4096;

constexpr uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

inline uint64_t address_of(const volatile void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

// HSA's handles and a kernel's addresses are integers.
template <class T = void>
T* pointer_to(uint64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// The one object of a type. It is never destroyed, since ROCm calls in from its own destructors, and threads run on.
template <class T>
T& the() {
  static T* const object = new T;
  return *object;
}

// Answers a query, whose attribute fixes the type.
template <class T>
hsa_status_t answer(void* destination, const T& value) {
  std::memcpy(destination, &value, sizeof value);
  return HSA_STATUS_SUCCESS;
}

// HSA's timestamps count nanoseconds here.
inline uint64_t timestamp() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The process often aborts next, so what the program has printed goes out first.
inline void complain(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "lockstep emulator: %s\n", message.c_str());
}

// A worker must not be the first to need it: the program may be in dlclose, which holds the loader's lock, waiting for
// it.
void load_comgr();

[[noreturn]] inline void give_up(const std::string& message) {
  complain(message);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace lockstep::emulator

// A checked file calls these in place of the C and C++ libraries' functions, whose own accesses nobody sees.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "accesses.hpp"

namespace lockstep::detail::checker {
namespace {

// In a kernel, memory comes from the device's heap.
void* allocate_in_kernel(size_t bytes, const void* place) {
  const int device = watching->launch->grid.device;
  const Unwatched unwatched;
  Region* const region = allocate_region(bytes, Space::heap, {place});
  if (region == nullptr) return nullptr;
  region->set_home({device});
  return region->begin;
}

// False if it is the host's to free.
bool free_in_arena(const void* pointer, const void* place) {
  if (!arena.holds(pointer)) return false;
  Worker* const worker = watching;
  if (worker != nullptr) settle_store(*worker);
  const Unwatched unwatched;
  Region* const region = arena.owner(pointer);
  if (region == nullptr) return true;
  if (worker != nullptr && region->space == Space::heap && region->begin == pointer && !region->is_freed) {
    free_region(*region, {place});
    return true;
  }
  const Kind kind = region->is_freed    ? Kind::use_after_free
                    : worker != nullptr ? Kind::out_of_bounds
                                        : Kind::device_pointer;
  report({kind, place}, [&] {
    return Finding{"free or delete of memory that is not theirs to free",
                   {worker != nullptr ? worker->witness(place) : Witness{trace_of_caller(), "on the host"}},
                   describe_address(*region, pointer),
                   "free each allocation once, with the function that matches the one that made it"};
  });
  return true;
}

}  // namespace

#define LOCKSTEP_CALLER __builtin_return_address(0)

// NOLINTBEGIN(bugprone-macro-parentheses): these are definitions.
#define LOCKSTEP_COPY(name)                                                 \
  void* lockstep_checked_##name(void* to, const void* from, size_t bytes) { \
    check_read(from, bytes, LOCKSTEP_CALLER);                               \
    check_write(to, bytes, LOCKSTEP_CALLER);                                \
    return std::memmove(to, from, bytes);                                   \
  }

#define LOCKSTEP_SET(name)                                           \
  void* lockstep_checked_##name(void* to, int value, size_t bytes) { \
    check_write(to, bytes, LOCKSTEP_CALLER);                         \
    return std::memset(to, value, bytes);                            \
  }

#define LOCKSTEP_ALLOCATE(name, on_host)                                                      \
  void* lockstep_checked_##name(size_t bytes) {                                               \
    return watching != nullptr ? allocate_in_kernel(bytes, LOCKSTEP_CALLER) : on_host(bytes); \
  }

#define LOCKSTEP_FREE(name, on_host)                                \
  void lockstep_checked_##name(void* pointer) {                     \
    if (!free_in_arena(pointer, LOCKSTEP_CALLER)) on_host(pointer); \
  }

#define LOCKSTEP_MATH(T, f)                                  \
  void lockstep_checked_sincos##f(T x, T* sine, T* cosine) { \
    check_write(sine, sizeof(T), LOCKSTEP_CALLER);           \
    check_write(cosine, sizeof(T), LOCKSTEP_CALLER);         \
    sincos##f(x, sine, cosine);                              \
  }                                                          \
  T lockstep_checked_modf##f(T x, T* whole) {                \
    check_write(whole, sizeof(T), LOCKSTEP_CALLER);          \
    return modf##f(x, whole);                                \
  }                                                          \
  T lockstep_checked_frexp##f(T x, int* exponent) {          \
    check_write(exponent, sizeof(int), LOCKSTEP_CALLER);     \
    return frexp##f(x, exponent);                            \
  }                                                          \
  T lockstep_checked_remquo##f(T x, T y, int* quotient) {    \
    check_write(quotient, sizeof(int), LOCKSTEP_CALLER);     \
    return remquo##f(x, y, quotient);                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
LOCKSTEP_COPY(memcpy)
LOCKSTEP_COPY(memmove)
LOCKSTEP_COPY(__tsan_memcpy)
LOCKSTEP_COPY(__tsan_memmove)
LOCKSTEP_SET(memset)
LOCKSTEP_SET(__tsan_memset)
LOCKSTEP_ALLOCATE(malloc, std::malloc)
LOCKSTEP_ALLOCATE(_Znwm, ::operator new)
LOCKSTEP_ALLOCATE(_Znam, ::operator new[])
LOCKSTEP_FREE(free, std::free)
LOCKSTEP_FREE(_ZdlPv, ::operator delete)
LOCKSTEP_FREE(_ZdlPvm, ::operator delete)
LOCKSTEP_FREE(_ZdaPv, ::operator delete[])
LOCKSTEP_FREE(_ZdaPvm, ::operator delete[])
LOCKSTEP_MATH(float, f)
LOCKSTEP_MATH(double, )

size_t lockstep_checked_fwrite(const void* from, size_t size, size_t count, FILE* file) {
  check_read(from, size * count, LOCKSTEP_CALLER);
  return std::fwrite(from, size, count, file);
}

size_t lockstep_checked_fread(void* to, size_t size, size_t count, FILE* file) {
  const size_t read = std::fread(to, size, count, file);
  check_write(to, size * read, LOCKSTEP_CALLER);
  return read;
}

int lockstep_checked_memcmp(const void* a, const void* b, size_t bytes) {
  check_read(a, bytes, LOCKSTEP_CALLER);
  check_read(b, bytes, LOCKSTEP_CALLER);
  return std::memcmp(a, b, bytes);
}
}

}  // namespace lockstep::detail::checker

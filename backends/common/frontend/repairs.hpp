// What the dialect pass calls, where it has repaired code that g++ takes and clang does not.
#pragma once

#include <stddef.h>

#include <initializer_list>

// clang warns of a deprecated call within this library's own std::stable_sort, and g++ does not.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <bits/stl_tempbuf.h>
#pragma GCC diagnostic pop
#endif

namespace lockstep {
namespace detail {

template <class T>
struct Itself {
  using Type = T;
};

// For an array whose length is no constant. The elements that the list leaves out are zero.
template <class T>
T* initialise_array(T* first, size_t bytes, std::initializer_list<typename Itself<T>::Type> values) {
  for (size_t i = 0; i < bytes / sizeof(T); ++i) first[i] = i < values.size() ? values.begin()[i] : T{};
  return first;
}

template <class T>
const volatile void* address_of_argument(const T& object) {
  return __builtin_addressof(object);
}

// A variable stays one, for += and ++. Only this kind of cast drops __restrict__.
template <class Pointer>
char*& as_bytes(Pointer& variable) {
  return (char*&)variable;
}
inline char* as_bytes(const volatile void*&& value) { return static_cast<char*>(const_cast<void*>(value)); }

}  // namespace detail
}  // namespace lockstep

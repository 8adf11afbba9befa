// What the wrappers of cuBLAS and its kin call. cmake/library_tables.cmake makes those from each library's table.
#pragma once

#include <cuda_runtime.h>
#include <library_types.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <typeinfo>

struct __half;

namespace lockstep::detail::record {

// What an argument means to a recording. Most mean nothing.
struct Operand {
  const void* pointer = nullptr;
  const char* element = "";                // Of what it points to. With no pointer, the argument names this type.
  unsigned depth = 1;                      // 2 for float**.
  const std::type_info* handle = nullptr;  // If it points to a library's own object.
};

struct NamedOperand {
  const char* name;
  Operand operand;
};

template <class T>
constexpr const char* element_name() {
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, float2>) return "f32";
  if constexpr (std::is_same_v<T, double> || std::is_same_v<T, double2>) return "f64";
  if constexpr (std::is_same_v<T, __half>) return "f16";
  if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) == 4) return std::is_signed_v<T> ? "i32" : "u32";
    if (sizeof(T) == 8) return std::is_signed_v<T> ? "i64" : "u64";
  }
  return "";
}

template <class T>
Operand operand(T value) {
  using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
  if constexpr (!std::is_pointer_v<T>) {
    return {};
  } else if constexpr (std::is_pointer_v<Target>) {
    const Operand inner = operand(Target{});
    return {value, inner.element, 2, inner.handle};
  } else {
    constexpr bool is_handle = std::is_class_v<Target> && *element_name<Target>() == '\0';
    return {value, element_name<Target>(), 1, is_handle ? &typeid(Target*) : nullptr};
  }
}

// For a handle that is a number, as cuFFT's are. The table marks it with @number.
inline Operand numbered_handle(int number) {
  return {reinterpret_cast<const void*>(intptr_t{number}), "", 1, &typeid(int)};  // NOLINT(performance-no-int-to-ptr)
}

// `names` are by the enumeration's values.
Operand element_among(std::initializer_list<const char*> names, unsigned value);
Operand operand(cudaDataType type);

// For a void*, whose type another argument gives: by itself, or as a handle that has kept one.
Operand typed(Operand pointer, const Operand& type);

enum class Role {
  work,   // It is recorded like a launch.
  keeps,  // Its first argument is a handle, or receives one. Later calls reach the other arguments through that.
  drops,  // Its first argument is a handle, which forgets those.
  opens,  // Work that follows on this thread is done only when as many calls that close have come.
  closes,
};

class LibraryCall {
 public:
  LibraryCall(Role role, const char* name, const void* caller, bool is_linked,
              std::initializer_list<NamedOperand> operands);
  ~LibraryCall();

  template <class Status>
  Status finish(Status status) {
    conclude(static_cast<int>(status));
    return status;
  }

 private:
  void conclude(int status);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::detail::record

// NVIDIA's headers deprecate some of the functions that are wrapped, and some of their types.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// The original is weak, since a program need not link the library.
#define LOCKSTEP_WRAP_LIBRARY(Status, name, ...)                      \
  extern "C" __attribute__((weak)) Status __real_##name(__VA_ARGS__); \
  extern "C" Status __wrap_##name(__VA_ARGS__)

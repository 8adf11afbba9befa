// The templates behind the stub that the front end makes of each kernel.
#pragma once

#include <type_traits>
#include <utility>

#include "../include/cuda_runtime_api.h"
#include "kernel.hpp"

namespace lockstep {
namespace detail {

constexpr unsigned thread_limit(unsigned threads, unsigned /*blocks*/ = 0, unsigned /*clusters*/ = 0) {
  return threads;
}

// As on a GPU, each thread gets a copy of the arguments' bits, and no constructor or destructor runs for it.
template <class T>
using IsPlain =
    std::integral_constant<bool, !std::is_class<T>::value || std::is_trivially_copy_constructible<T>::value>;

template <class T>
using Parameter = std::conditional_t<IsPlain<T>::value, T, T&>;

// Drops __restrict__ too.
template <class T>
struct Unqualified : std::remove_cv<T> {};
template <class T>
struct Unqualified<T* __restrict__> : std::remove_cv<T*> {};

template <class T>
using Packed = typename Unqualified<std::remove_cv_t<T>>::type;

template <class T>
class BitCopy {
 public:
  explicit BitCopy(const T& value) { __builtin_memcpy(bytes_, __builtin_addressof(value), sizeof(T)); }
  operator T&() { return *reinterpret_cast<T*>(bytes_); }

 private:
  alignas(T) char bytes_[sizeof(T)];
};

template <class T>
using ThreadCopy = std::conditional_t<IsPlain<T>::value, const T&, BitCopy<T>>;

// Small arguments stay in registers from thread to thread.
template <class T>
using Held = std::conditional_t<IsPlain<T>::value && sizeof(T) <= 64, T, const T&>;

template <size_t count>
struct Layout {
  size_t sizes[count + 1];
  size_t offsets[count + 1];  // The last is the end.
};

template <class... Arguments>
constexpr Layout<sizeof...(Arguments)> layout_of() {
  Layout<sizeof...(Arguments)> layout{{sizeof(Arguments)..., 0}, {}};
  const size_t alignments[] = {alignof(Arguments)..., 1};
  for (size_t i = 1; i <= sizeof...(Arguments); ++i) {
    const size_t end = layout.offsets[i - 1] + layout.sizes[i - 1];
    layout.offsets[i] = (end + alignments[i] - 1) / alignments[i] * alignments[i];
  }
  return layout;
}

template <class Function>
const char* spelling_of() {
  return __PRETTY_FUNCTION__;
}

// Calls one function when it is made and another when it is destroyed. clang gives a priority only to objects whose
// type is no template's.
class Registration {
 public:
  explicit Registration(void (*begin)(), void (*end)() = nullptr) : end_(end) { begin(); }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration() {
    if (end_ != nullptr) end_();
  }

 private:
  void (*end_)();
};

// `Tag` is the local type with which a stub describes itself.
template <class Tag>
struct KernelOf {
  static Kernel kernel;
};
template <class Tag>
Kernel KernelOf<Tag>::kernel;

template <class Tag, class Indices, class... Arguments>
class KernelRegistration;

template <class Tag, size_t... index, class... Arguments>
class KernelRegistration<Tag, std::index_sequence<index...>, Arguments...> {
 public:
  // Made before any of the program's own objects, whose constructors may launch kernels.
  static const Registration instance;

 private:
  static void add() {
    static constexpr auto layout = layout_of<Arguments...>();
    Kernel& kernel = KernelOf<Tag>::kernel;
    kernel.name = Tag::__lockstep_name();
    kernel.stub = reinterpret_cast<const void*>(Tag::__lockstep_stub());
    kernel.parameter_count = sizeof...(Arguments);
    kernel.parameter_sizes = layout.sizes;
    kernel.parameter_offsets = layout.offsets;
    static constexpr bool follows[] = {
        (std::is_pointer<Arguments>::value && !std::is_function<std::remove_pointer_t<Arguments>>::value)..., false};
    kernel.follows_pointer = follows;
    kernel.argument_bytes = layout.offsets[sizeof...(Arguments)];
    kernel.parameter_types = spelling_of<void(Arguments...)>();
    kernel.run_threads = run_threads;
#ifdef __LOCKSTEP_SIMD__
    constexpr auto body = Tag::__lockstep_function();
    constexpr unsigned limit = Tag::__lockstep_bounds();
    kernel.compiled = compile_kernel(run_thread, reinterpret_cast<const void*>(body), limit, __LOCKSTEP_EXPLAIN__);
#endif
    kernel.thread_limit = Tag::__lockstep_bounds();
    LOCKSTEP_IF_CHECKED(kernel.is_checked = true;)
    register_kernel(kernel);
  }
  static void remove() { unregister_kernel(KernelOf<Tag>::kernel); }

  template <class T, size_t position>
  static const T& unpack(const void* packed) {
    constexpr size_t offset = layout_of<Arguments...>().offsets[position];
    return *reinterpret_cast<const T*>(static_cast<const char*>(packed) + offset);
  }

  static void run_thread(__attribute__((unused)) const void* packed) {
    constexpr auto body = Tag::__lockstep_function();
    body(ThreadCopy<Arguments>(unpack<Arguments, index>(packed))...);
  }

  // Inlined, the calls of a checked kernel each have an address that tells the user's line.
  LOCKSTEP_IF_CHECKED(__attribute__((flatten)))
  static void run_threads(__attribute__((unused)) const void* packed) { loop(unpack<Arguments, index>(packed)...); }

  __attribute__((always_inline)) static void loop(Held<Arguments>... arguments) {
    for_each_thread([&]() __attribute__((always_inline)) {
      constexpr auto body = Tag::__lockstep_function();
      body(ThreadCopy<Arguments>(arguments)...);
    });
  }
};

template <class Tag, size_t... index, class... Arguments>
__attribute__((init_priority(101)))
const Registration KernelRegistration<Tag, std::index_sequence<index...>, Arguments...>::instance{add, remove};

// Adds one __shared__ declaration to its kernel's total.
template <class Tag, size_t declaration, size_t bytes>
struct StaticShared {
  static const Registration counted;
  static void count() { KernelOf<Tag>::kernel.static_shared_bytes += bytes; }
};
template <class Tag, size_t declaration, size_t bytes>
__attribute__((init_priority(101))) const Registration StaticShared<Tag, declaration, bytes>::counted{count};

template <class Tag, class... Arguments>
void launch_from_stub(Arguments&... arguments) {
  (void)&KernelRegistration<Tag, std::index_sequence_for<Arguments...>, Packed<Arguments>...>::instance;
  const volatile void* pointers[] = {__builtin_addressof(arguments)..., nullptr};
  LaunchConfiguration::launch(KernelOf<Tag>::kernel, const_cast<void**>(pointers), cudaLaunchKernel);
}

}  // namespace detail
}  // namespace lockstep

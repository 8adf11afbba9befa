// The linker's --wrap=NAME sends a program's calls of NAME to __wrap_NAME, and __real_NAME to the original. Each macro
// here defines one such wrapper. The build takes the list of names from the lines that begin with one of them.
#pragma once

#include "recorder.hpp"

namespace lockstep::detail::record {

// cudaPitchedPtr and cudaExtent, and HIP's twins of them.
struct PitchedPointer {
  void* start;
  std::size_t pitch, width, height;
};
struct Box {
  std::size_t width, height, depth;
};

enum class Side { device, host };

inline Allocation row(void* start, std::size_t bytes, Side side) {
  return {static_cast<char*>(start), bytes, bytes, 1, side == Side::host};
}

inline Allocation rows(void* start, std::size_t width, std::size_t pitch, std::size_t count) {
  return {static_cast<char*>(start), width, pitch, count};
}

// What a null stream means to a function, as the macros' last argument.
inline cudaStream_t legacy(cudaStream_t stream) { return stream; }
inline cudaStream_t per_thread(cudaStream_t stream) { return stream != nullptr ? stream : cudaStreamPerThread; }

}  // namespace lockstep::detail::record

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define LOCKSTEP_WRAP(name, ...)                \
  extern "C" Status __real_##name(__VA_ARGS__); \
  extern "C" Status __wrap_##name(__VA_ARGS__)

#define LOCKSTEP_CALLER __builtin_return_address(0)

#define LOCKSTEP_WRAP_ALLOCATION(name, side)                                                                     \
  LOCKSTEP_WRAP(name, void** start, std::size_t bytes) {                                                         \
    return allocate(                                                                                             \
        LOCKSTEP_CALLER, [&] { return __real_##name(start, bytes); }, [&] { return row(*start, bytes, side); }); \
  }

#define LOCKSTEP_WRAP_FLAGGED_ALLOCATION(name, side)                         \
  LOCKSTEP_WRAP(name, void** start, std::size_t bytes, unsigned flags) {     \
    return allocate(                                                         \
        LOCKSTEP_CALLER, [&] { return __real_##name(start, bytes, flags); }, \
        [&] { return row(*start, bytes, side); });                           \
  }

#define LOCKSTEP_WRAP_ORDERED_ALLOCATION(name, meant)                                  \
  LOCKSTEP_WRAP(name, void** start, std::size_t bytes, cudaStream_t stream) {          \
    return allocate(                                                                   \
        LOCKSTEP_CALLER, [&] { return __real_##name(start, bytes, stream); },          \
        [&] { return row(*start, bytes, Side::device); }, Fill::zeros, meant(stream)); \
  }

#define LOCKSTEP_WRAP_POOL_ALLOCATION(name, meant)                                        \
  LOCKSTEP_WRAP(name, void** start, std::size_t bytes, void* pool, cudaStream_t stream) { \
    return allocate(                                                                      \
        LOCKSTEP_CALLER, [&] { return __real_##name(start, bytes, pool, stream); },       \
        [&] { return row(*start, bytes, Side::device); }, Fill::zeros, meant(stream));    \
  }

#define LOCKSTEP_WRAP_PITCHED_ALLOCATION(name)                                                   \
  LOCKSTEP_WRAP(name, void** start, std::size_t* pitch, std::size_t width, std::size_t height) { \
    return allocate(                                                                             \
        LOCKSTEP_CALLER, [&] { return __real_##name(start, pitch, width, height); },             \
        [&] { return rows(*start, width, *pitch, height); });                                    \
  }

#define LOCKSTEP_WRAP_BOX_ALLOCATION(name)                                                  \
  LOCKSTEP_WRAP(name, PitchedPointer* made, Box box) {                                      \
    return allocate(                                                                        \
        LOCKSTEP_CALLER, [&] { return __real_##name(made, box); },                          \
        [&] { return rows(made->start, box.width, made->pitch, box.height * box.depth); }); \
  }

#define LOCKSTEP_WRAP_REGISTRATION(name)                                     \
  LOCKSTEP_WRAP(name, void* start, std::size_t bytes, unsigned flags) {      \
    return allocate(                                                         \
        LOCKSTEP_CALLER, [&] { return __real_##name(start, bytes, flags); }, \
        [&] { return row(start, bytes, Side::host); }, Fill::none);          \
  }

#define LOCKSTEP_WRAP_SYMBOL_ADDRESS(name)                                                            \
  LOCKSTEP_WRAP(name, void** start, const void* symbol) {                                             \
    const auto made = [&] {                                                                           \
      std::size_t bytes = 0;                                                                          \
      static_cast<cudaError_t (*)(std::size_t*, const void*)>(cudaGetSymbolSize)(&bytes, symbol);     \
      return row(*start, bytes, Side::device);                                                        \
    };                                                                                                \
    return allocate(LOCKSTEP_CALLER, [&] { return __real_##name(start, symbol); }, made, Fill::none); \
  }

#define LOCKSTEP_WRAP_RELEASE(name)                              \
  LOCKSTEP_WRAP(name, void* start) {                             \
    return release(start, [&] { return __real_##name(start); }); \
  }

#define LOCKSTEP_WRAP_ORDERED_RELEASE(name)                              \
  LOCKSTEP_WRAP(name, void* start, cudaStream_t stream) {                \
    return release(start, [&] { return __real_##name(start, stream); }); \
  }

#define LOCKSTEP_WRAP_RESET(name) \
  LOCKSTEP_WRAP(name, void) { return reset_device(__real_##name); }

#define LOCKSTEP_WRAP_GRAPH_LAUNCH(name)                               \
  LOCKSTEP_WRAP(name, void* graph, cudaStream_t stream) {              \
    return launch_graph([&] { return __real_##name(graph, stream); }); \
  }

#define LOCKSTEP_WRAP_CONFIGURATION(name)                                                                \
  LOCKSTEP_WRAP(name, Extent grid, Extent block, std::size_t shared_bytes, cudaStream_t stream) {        \
    return configure(LOCKSTEP_CALLER, [&] { return __real_##name(grid, block, shared_bytes, stream); }); \
  }

#define LOCKSTEP_WRAP_LAUNCH(name, Size, meant)                                                           \
  LOCKSTEP_WRAP(name, const void* kernel, Extent grid, Extent block, void** arguments, Size shared_bytes, \
                cudaStream_t stream) {                                                                    \
    return launch({LOCKSTEP_CALLER, kernel, grid, block, arguments, meant(stream)},                       \
                  [&] { return __real_##name(kernel, grid, block, arguments, shared_bytes, stream); });   \
  }
// NOLINTEND(bugprone-macro-parentheses)

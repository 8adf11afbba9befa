// Every name in the table compiles under the host compiler, and every function links against this HIP.
#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <string>
#include <type_traits>

namespace {

// The volatile keeps the function in the program, so that the linker must find what it calls.
template <class Function>
bool is_linked(Function* volatile function) {
  return function != nullptr;
}

}  // namespace

// A using-declaration cannot name a macro.
static_assert(std::is_same_v<decltype(cudaStreamLegacy), cudaStream_t>);
#undef cudaStreamLegacy
enum { cudaStreamLegacy };

// Only a .cu file has this one, and a case of tests/cases calls it.
enum { cudaGraphSetConditional };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define EACH_TYPE(cuda, own) static_assert(std::is_same_v<cuda, own>);
#define EACH_CONSTANT(cuda, own) CHECK_MESSAGE((cuda == own), #cuda);
#define EACH_FUNCTION(cuda, parameters) CHECK(is_linked<cudaError_t parameters>(cuda));
#ifdef __HIP_PLATFORM_NVIDIA__
#define EACH_ADAPTED(cuda, own)  // There they are CUDA's own.
#else
#define EACH_ADAPTED(cuda, own) \
  {                             \
    using ::cuda;               \
  }
#endif
// HIP took its numbers from CUDA, which makes them a check on the table's.
#define EACH_ERROR(cuda, own)                             \
  CHECK(static_cast<int>(cuda) == static_cast<int>(own)); \
  CHECK(std::string(cudaGetErrorName(cuda)) == #cuda);
// NOLINTEND(bugprone-macro-parentheses)

TEST_CASE("every name in the table stands for HIP's") {
#include "every_name.inc"  // NOLINT(misc-unused-using-decls, misc-redundant-expression)
}

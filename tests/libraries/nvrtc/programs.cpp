// NVRTC's programs, and what their kernels compute.
#define NVRTC_GET_TYPE_NAME 1
#include <cuda_runtime.h>
#include <doctest/doctest.h>
#include <nvrtc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

using Texts = std::vector<const char*>;
using Four = std::array<int, 4>;

struct Program {
  explicit Program(const char* source, const Texts& names = {}, const Texts& headers = {}) {
    REQUIRE(nvrtcCreateProgram(&handle, source, "given.cu", static_cast<int>(names.size()), headers.data(),
                               names.data()) == NVRTC_SUCCESS);
  }
  ~Program() { CHECK(nvrtcDestroyProgram(&handle) == NVRTC_SUCCESS); }

  nvrtcResult compile(const Texts& options) const {
    return nvrtcCompileProgram(handle, static_cast<int>(options.size()), options.data());
  }

  std::string result(nvrtcResult (*get_size)(nvrtcProgram, size_t*), nvrtcResult (*get)(nvrtcProgram, char*)) const {
    size_t bytes = 0;
    REQUIRE(get_size(handle, &bytes) == NVRTC_SUCCESS);
    std::string text(bytes, '?');
    REQUIRE(get(handle, text.data()) == NVRTC_SUCCESS);
    return text;
  }
  std::string log() const { return result(nvrtcGetProgramLogSize, nvrtcGetProgramLog); }
  std::string ptx() const { return result(nvrtcGetPTXSize, nvrtcGetPTX); }
  std::string cubin() const { return result(nvrtcGetCUBINSize, nvrtcGetCUBIN); }

  std::string lowered(const char* expression) const {
    const char* name = "";
    CHECK(nvrtcGetLoweredName(handle, expression, &name) == NVRTC_SUCCESS);
    return name;
  }

  nvrtcProgram handle = nullptr;
};

Four run(const std::string& image, const std::string& name) {
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  Four results{};
  void* numbers = nullptr;
  void* arguments[] = {static_cast<void*>(&numbers)};
  REQUIRE(cudaLibraryLoadData(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0) == cudaSuccess);
  REQUIRE(cudaLibraryGetKernel(&kernel, library, name.c_str()) == cudaSuccess);
  REQUIRE(cudaMalloc(&numbers, sizeof results) == cudaSuccess);
  CHECK(cudaLaunchKernel(static_cast<const void*>(kernel), 1, 4, arguments, 0, nullptr) == cudaSuccess);
  CHECK(cudaMemcpy(results.data(), numbers, sizeof results, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(cudaFree(numbers) == cudaSuccess);
  CHECK(cudaLibraryUnload(library) == cudaSuccess);
  return results;
}

std::string own_architecture() {
  cudaDeviceProp device{};
  REQUIRE(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  return "--gpu-architecture=sm_" + std::to_string(10 * device.major + device.minor);
}

}  // namespace

TEST_CASE("headers, macros, name expressions and the default space") {
  const Program program(R"(
    #include <parts/scale.h>
    #ifndef __CUDACC_RTC__
    #error
    #endif
    int offset = PAIR(3, 4);
    static __device__ int unmangled;
    int scaled(int x) { return x * scale + offset; }
    namespace space {
    template <class Number> __global__ void fill(Number* x) { x[threadIdx.x] = scaled(threadIdx.x) + shared_bytes(0.5); }
    })",
                        {"parts/scale.h", "parts/inner.h"},
                        {"#include \"parts/inner.h\"", "constexpr int scale = SCALE;"});
  std::string type;
  REQUIRE(nvrtcGetTypeName<int>(&type) == NVRTC_SUCCESS);
  const std::string expression = "space::fill<" + type + ">";
  const char* name = nullptr;
  CHECK(nvrtcAddNameExpression(program.handle, expression.c_str()) == NVRTC_SUCCESS);
  CHECK(nvrtcAddNameExpression(program.handle, "&unmangled") == NVRTC_SUCCESS);
  CHECK(nvrtcGetLoweredName(program.handle, "&unmangled", &name) == NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  const std::string architecture = own_architecture();
  // Lockstep's headers use the name shared_bytes themselves.
  REQUIRE_MESSAGE(
      program.compile({architecture.c_str(), "-default-device", "-D SCALE=10", "--define-macro=shared_bytes=int",
                       "-DPAIR(a,b)=a*b", "--std=c++17", "-ftz=true"}) == NVRTC_SUCCESS,
      program.log());
  CHECK(program.lowered(expression.c_str()) == "_ZN5space4fillIiEEvPT_");
  CHECK(program.lowered("&unmangled") == "unmangled");
  CHECK(nvrtcGetLoweredName(program.handle, "scaled", &name) == NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  CHECK(nvrtcAddNameExpression(program.handle, "&offset") == NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  CHECK(run(program.cubin(), program.lowered(expression.c_str())) == Four{12, 22, 32, 42});
}

TEST_CASE("a source may define what the C and C++ libraries have") {
  const Program program(R"(
    #include <stdint.h>
    typedef unsigned long size_t;
    namespace std { template <class, class> struct is_same { static const int value = 5; }; }
    constexpr double M_PI = 3, M_SQRT2 = 0;
    extern "C" __global__ void select(int* x) {
      x[threadIdx.x] = int64_t(threadIdx.x) * std::is_same<int, int>::value + M_PI + M_SQRT2;
    })",
                        {"stdint.h"}, {"typedef long long int64_t; typedef int int32_t;"});
  REQUIRE_MESSAGE(program.compile({"-arch=compute_80", "--modify-stack-limit=true"}) == NVRTC_SUCCESS, program.log());
  CHECK(program.cubin().empty());
  CHECK(program.result(nvrtcGetLTOIRSize, nvrtcGetLTOIR).empty());
  CHECK(program.result(nvrtcGetOptiXIRSize, nvrtcGetOptiXIR).empty());
  CHECK(program.ptx().find('\0') == program.ptx().size() - 1);
  CHECK(run(program.ptx(), "select") == Four{3, 8, 13, 18});
}

TEST_CASE("a header on the disk counts as it is now") {
  const auto folder = std::filesystem::temp_directory_path() / ("nvrtc test " + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  const std::string option = "--include-path=" + folder.string();
  // Lockstep's headers need the C library's file of this name.
  const Program program("#include <math.h>\nstatic_assert(setting == 1, \"it has changed\");");
  std::ofstream(folder / "math.h") << "constexpr int setting = 1;";
  CHECK(program.compile({option.c_str()}) == NVRTC_SUCCESS);
  CHECK(program.log() == std::string(1, '\0'));
  std::ofstream(folder / "math.h") << "constexpr int setting = 2;";
  CHECK(program.compile({option.c_str()}) == NVRTC_ERROR_COMPILATION);
  CHECK(program.log().find("given.cu") != std::string::npos);
  CHECK(program.log().find("it has changed") != std::string::npos);
  std::filesystem::remove_all(folder);
}

TEST_CASE("wrong options and arguments") {
  const Program program("");
  for (const char* option : {"--nonsense", "-arch=sm_11", "--std=c++99", "--fmad=perhaps"}) {
    CHECK(program.compile({option}) == NVRTC_ERROR_INVALID_OPTION);
    CHECK(program.log().find("error") != std::string::npos);
  }
  nvrtcProgram none = nullptr;
  CHECK(nvrtcCreateProgram(&none, nullptr, nullptr, 0, nullptr, nullptr) == NVRTC_ERROR_INVALID_INPUT);
  CHECK(nvrtcCreateProgram(&none, "", nullptr, 1, nullptr, nullptr) == NVRTC_ERROR_INVALID_INPUT);
  CHECK(nvrtcCompileProgram(none, 0, nullptr) == NVRTC_ERROR_INVALID_PROGRAM);
  CHECK(nvrtcDestroyProgram(&none) == NVRTC_ERROR_INVALID_PROGRAM);
  CHECK(nvrtcGetPTXSize(program.handle, nullptr) == NVRTC_ERROR_INVALID_INPUT);
  CHECK(nvrtcSetFlowCallback(program.handle, [](void*, void*) { return 1; }, nullptr) == NVRTC_SUCCESS);
  CHECK(program.compile({}) == NVRTC_ERROR_CANCELLED);
  CHECK(std::string(nvrtcGetErrorString(NVRTC_ERROR_CANCELLED)) == "NVRTC_ERROR_CANCELLED");
}

TEST_CASE("versions, targets and precompiled headers") {
  int major = 0, minor = 0, count = 0;
  CHECK(nvrtcVersion(&major, &minor) == NVRTC_SUCCESS);
  CHECK(1000 * major + 10 * minor == CUDART_VERSION);
  REQUIRE(nvrtcGetNumSupportedArchs(&count) == NVRTC_SUCCESS);
  std::vector<int> targets(count);
  CHECK(nvrtcGetSupportedArchs(targets.data()) == NVRTC_SUCCESS);
  CHECK(std::is_sorted(targets.begin(), targets.end()));
  CHECK(std::count(targets.begin(), targets.end(), 80) == 1);

  const Program program("");
  size_t bytes = 1;
  CHECK(nvrtcGetPCHCreateStatus(program.handle) == NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);
  CHECK(nvrtcGetPCHHeapSizeRequired(program.handle, &bytes) == NVRTC_SUCCESS);
  CHECK(bytes == 0);
  CHECK(nvrtcSetPCHHeapSize(5000) == NVRTC_SUCCESS);
  CHECK(nvrtcGetPCHHeapSize(&bytes) == NVRTC_SUCCESS);
  CHECK(bytes == 8192);
}

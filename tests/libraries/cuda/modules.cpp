// Loading modules and libraries, and the ways to launch their kernels.
#include <cstring>
#include <fstream>
#include <string>

#include "fixture.hpp"

namespace {

constexpr char add_file[] = "driver_add.ptx";

}  // namespace

TEST_CASE_FIXTURE(WithModule, "a kernel takes its arguments in each form") {
  struct {
    int amount;
    CUdeviceptr values;
  } packed{2, values};
  size_t bytes = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  ok(cuLaunchKernel(add, 2, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr));
  ok(cuLaunchKernel(add, 1, 1, 1, 3, 1, 1, 0, stream, nullptr, extra));
  ok(cuLaunchCooperativeKernel(add, 1, 1, 1, 2, 1, 1, 0, stream, arguments));
  CUlaunchAttribute cooperative{CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {}, {}};
  cooperative.value.cooperative = 1;
  const CUlaunchConfig launch{1, 1, 1, 1, 1, 1, 0, stream, &cooperative, 1};
  ok(cuLaunchKernelEx(&launch, add, arguments, nullptr));
  CHECK(read(values, 5) == Numbers{405, 304, 203, 101, 0});

  CHECK(cuLaunchKernel(add, 0, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, extra) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr) == CUDA_ERROR_INVALID_HANDLE);
  bytes += 8;
  CHECK(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra) == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
}

TEST_CASE_FIXTURE(WithModule, "a launch is put together in steps") {
  ok(cuFuncSetBlockShape(add, 2, 1, 1));
  ok(cuFuncSetSharedSize(add, 0));
  ok(cuParamSeti(add, 0, 3));
  ok(cuParamSetv(add, 8, &values, sizeof values));
  ok(cuParamSetSize(add, 16));
  ok(cuLaunch(add));
  ok(cuLaunchGrid(add, 2, 1));
  ok(cuParamSetf(add, 0, 2));
  ok(cuLaunchGridAsync(add, 1, 1, stream));
  CHECK(read(values, 5) == Numbers{0x40000000 + 306, 0x40000000 + 306, 103, 103, 0});
}

TEST_CASE_FIXTURE(WithModule, "a function describes itself") {
  const char* name = nullptr;
  size_t offset = 0, bytes = 0;
  CUmodule owner = nullptr;
  CUfunctionLoadingState state{};
  ok(cuFuncLoad(add));
  ok(cuFuncIsLoaded(&state, add));
  ok(cuFuncGetName(&name, add));
  ok(cuFuncGetParamInfo(add, 1, &offset, &bytes));
  ok(cuFuncGetModule(&owner, add));
  CHECK((name == std::string("add") && offset == 8 && bytes == 8 && owner == module &&
         state == CU_FUNCTION_LOADING_STATE_LOADED));
  int value = 0, blocks = 0, flagged = 0, grid = 0, size = 0;
  ok(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024));
  ok(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, add));
  CHECK(value == 1024);
  CHECK(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_NUM_REGS, 3) == CUDA_ERROR_INVALID_VALUE);
  ok(cuFuncSetCacheConfig(add, CU_FUNC_CACHE_PREFER_L1));
  ok(cuFuncSetSharedMemConfig(add, CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE));
  ok(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 128, 0));
  ok(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&flagged, add, 128, 0, CU_OCCUPANCY_DEFAULT));
  CHECK((blocks > 0 && blocks == flagged));
  ok(cuOccupancyAvailableDynamicSMemPerBlock(&bytes, add, 1, 128));
  CHECK(bytes > 0);
  ok(cuOccupancyMaxPotentialBlockSize(&grid, &size, add, nullptr, 0, 128));
  CHECK((grid > 0 && size > 0 && size <= 128));
  const CUoccupancyB2DSize too_much_above_64 = [](int threads) -> size_t { return threads > 64 ? 1 << 20 : 0; };
  ok(cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &size, add, too_much_above_64, 0, 0, CU_OCCUPANCY_DEFAULT));
  CHECK((size > 0 && size <= 64));
}

TEST_CASE_FIXTURE(WithModule, "each module has its own variables") {
  std::ofstream(add_file) << add_ptx;
  CUmodule other = nullptr;
  CUfunction listed = nullptr;
  CUdeviceptr offset = 0;
  size_t bytes = 0;
  unsigned count = 0;
  CUmoduleLoadingMode mode{};
  ok(cuModuleGetLoadingMode(&mode));
  ok(cuModuleLoad(&other, add_file));
  ok(cuModuleGetFunctionCount(&count, other));
  ok(cuModuleEnumerateFunctions(&listed, 1, other));
  ok(cuModuleGetGlobal(&offset, &bytes, other, "offset"));
  CHECK((count == 1 && bytes == 4));
  ok(cuMemsetD32(offset, 1000, 1));
  ok(cuFuncLoad(listed));
  for (CUfunction function : {add, listed})
    ok(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(read(values, 1) == Numbers{1102});
  ok(cuModuleUnload(other));

  CHECK(cuModuleGetFunction(&listed, module, "none") == CUDA_ERROR_NOT_FOUND);
  CHECK(cuModuleGetGlobal(&offset, nullptr, module, "none") == CUDA_ERROR_NOT_FOUND);
  CHECK(cuModuleLoad(&other, "absent.ptx") == CUDA_ERROR_FILE_NOT_FOUND);
  CHECK(cuModuleLoadFatBinary(&other, nullptr) == CUDA_ERROR_INVALID_VALUE);
  char log[40] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* settings[] = {log, pointer_to(sizeof log)};
  CHECK(cuModuleLoadDataEx(&other, ".version 7.0\n.target sm_70\nnonsense here", 2, options, settings) ==
        CUDA_ERROR_INVALID_PTX);
  CHECK(std::strlen(log) > 0);
}

TEST_CASE_FIXTURE(WithModule, "a library's kernel is launched as a function") {
  std::ofstream(add_file) << add_ptx;
  CUlibrary library = nullptr, found = nullptr;
  CUkernel kernel = nullptr, listed = nullptr;
  ok(cuLibraryLoadFromFile(&library, add_file, nullptr, nullptr, 0, nullptr, nullptr, 0));
  ok(cuLibraryUnload(library));
  ok(cuLibraryLoadData(&library, add_ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  unsigned count = 0;
  const char* name = nullptr;
  size_t offset = 0, bytes = 0;
  ok(cuLibraryGetKernel(&kernel, library, "add"));
  ok(cuLibraryGetKernelCount(&count, library));
  ok(cuLibraryEnumerateKernels(&listed, 1, library));
  ok(cuKernelGetLibrary(&found, kernel));
  ok(cuKernelGetName(&name, kernel));
  ok(cuKernelGetParamInfo(kernel, 0, &offset, &bytes));
  CHECK((count == 1 && listed == kernel && found == library && name == std::string("add") && bytes == 4));
  int value = 0;
  ok(cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_SHARED, 0));
  ok(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 512, kernel, 0));
  ok(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel, 0));
  CHECK(value == 512);

  CUdeviceptr variable = 0;
  CHECK(cuLibraryGetManaged(&variable, nullptr, library, "offset") == CUDA_ERROR_NOT_FOUND);
  ok(cuLibraryGetGlobal(&variable, nullptr, library, "offset"));
  ok(cuMemsetD32(variable, 20, 1));
  ok(cuKernelGetFunction(&add, kernel));
  for (CUfunction function : {add, reinterpret_cast<CUfunction>(kernel)}) {
    ok(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  }
  CHECK(read(values, 1) == Numbers{42});
  ok(cuLibraryGetModule(&module, library));
  CHECK(cuModuleUnload(module) == CUDA_ERROR_NOT_PERMITTED);
  ok(cuLibraryUnload(library));
}

TEST_CASE_FIXTURE(InContext, "a link joins a kernel to a function of another file") {
  const std::string head = ".version 7.0\n.target sm_70\n.address_size 64\n";
  std::ofstream("driver_callee.ptx")
      << head << ".visible .func (.param .b32 result) answer() { st.param.b32 [result], 42; ret; }";
  std::string caller = head + R"(.extern .func (.param .b32 result) answer();
    .visible .entry ask(.param .u64 place) {
      .reg .b32 %r;
      .reg .b64 %rd;
      .param .b32 got;
      call (got), answer, ();
      ld.param.b32 %r, [got];
      ld.param.u64 %rd, [place];
      st.u32 [%rd], %r;
      ret;
    })";
  CUlinkState link = nullptr;
  void* image = nullptr;
  size_t bytes = 0;
  ok(cuLinkCreate(0, nullptr, nullptr, &link));
  ok(cuLinkAddData(link, CU_JIT_INPUT_PTX, caller.data(), caller.size() + 1, "caller", 0, nullptr, nullptr));
  ok(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "driver_callee.ptx", 0, nullptr, nullptr));
  ok(cuLinkComplete(link, &image, &bytes));
  CUmodule module = nullptr;
  CUfunction ask = nullptr;
  ok(cuModuleLoadData(&module, image));
  ok(cuLinkDestroy(link));
  ok(cuModuleGetFunction(&ask, module, "ask"));
  void* arguments[] = {&values};
  ok(cuLaunchKernel(ask, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(read(values, 1) == Numbers{42});
}

// cudaLibraryLoadData and its kin.
#include <dlfcn.h>
#include <doctest/doctest.h>
#include <unistd.h>

namespace {

const char ptx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .align 4 .u32 total = 5;
.visible .entry idle() { ret; }
.visible .entry add(.param .u32 amount) {
  .reg .b32 %r<2>;
  ld.param.u32 %r1, [amount];
  red.global.add.u32 [total], %r1;
  ret;
})";

cudaError_t load(cudaLibrary_t* library, const char* image) {
  return cudaLibraryLoadData(library, image, nullptr, nullptr, 0, nullptr, nullptr, 0);
}

struct Library {
  Library() {
    REQUIRE(load(&handle, ptx) == cudaSuccess);
    REQUIRE(cudaLibraryGetKernel(&kernel, handle, "add") == cudaSuccess);
  }
  ~Library() {
    CHECK(cudaLibraryUnload(handle) == cudaSuccess);
    cudaGetLastError();
  }

  void add(int amount) const {
    void* arguments[] = {&amount};
    CHECK(cudaLaunchKernel(static_cast<const void*>(kernel), 2, 3, arguments, 0, nullptr) == cudaSuccess);
  }

  int total() const {
    int *address = nullptr, value = 0;
    size_t bytes = 0;
    CHECK(cudaLibraryGetGlobal(&address, &bytes, handle, "total") == cudaSuccess);
    CHECK(bytes == sizeof value);
    CHECK(cudaMemcpy(&value, address, bytes, cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
  }

  cudaLibrary_t handle = nullptr;
  cudaKernel_t kernel = nullptr;
};

__global__ void store_nine(int* place) { *place = 9; }

}  // namespace

TEST_CASE("two libraries of one image share no variable") {
  const Library first, second;
  first.add(10);
  second.add(1);
  CHECK(first.total() == 65);
  CHECK(second.total() == 11);
}

TEST_CASE_FIXTURE(Library, "a library lists its kernels, and lacks other names") {
  unsigned count = 0;
  cudaKernel_t all[3] = {}, other = nullptr;
  void* address = nullptr;
  CHECK(cudaLibraryGetKernelCount(&count, handle) == cudaSuccess);
  CHECK(count == 2);
  CHECK(cudaLibraryEnumerateKernels(all, 2, handle) == cudaSuccess);
  CHECK((all[0] == kernel) != (all[1] == kernel));
  CHECK(all[2] == nullptr);
  CHECK(cudaLibraryGetKernel(&other, handle, "total") == cudaErrorSymbolNotFound);
  CHECK(cudaLibraryGetGlobal(&address, nullptr, handle, "none") == cudaErrorSymbolNotFound);
  CHECK(cudaLibraryGetManaged(&address, nullptr, handle, "total") == cudaErrorSymbolNotFound);
  CHECK(cudaLibraryGetUnifiedFunction(&address, handle, "add") == cudaErrorInvalidValue);
}

TEST_CASE_FIXTURE(Library, "a kernel's handle has attributes") {
  cudaFuncAttributes attributes{};
  CHECK(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000, 0) == cudaSuccess);
  CHECK(cudaFuncGetAttributes(&attributes, static_cast<const void*>(kernel)) == cudaSuccess);
  CHECK(attributes.maxDynamicSharedSizeBytes == 50000);
  CHECK(attributes.numRegs > 0);
}

TEST_CASE("a host function may use the loader while a library is being unloaded") {
  void* found = nullptr;
  {
    const Library library;
    const auto look_up = [](void* place) {
      usleep(100000);
      *static_cast<void**>(place) = dlsym(RTLD_DEFAULT, "puts");
    };
    REQUIRE(cudaLaunchHostFunc(nullptr, look_up, static_cast<void*>(&found)) == cudaSuccess);
    library.add(1);
  }
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(found != nullptr);
}

TEST_CASE("the program's own kernel has a handle") {
  cudaKernel_t kernel = nullptr;
  int *place = nullptr, value = 0;
  void* arguments[] = {static_cast<void*>(&place)};
  REQUIRE(cudaGetKernel(&kernel, store_nine) == cudaSuccess);
  REQUIRE(cudaMalloc(&place, sizeof value) == cudaSuccess);
  CHECK(cudaLaunchKernel(static_cast<const void*>(kernel), 1, 1, arguments, 0, nullptr) == cudaSuccess);
  CHECK(cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess);
  CHECK(value == 9);
  CHECK(cudaFree(place) == cudaSuccess);
}

TEST_CASE("what cannot be loaded has an error") {
  cudaLibrary_t library = nullptr;
  CHECK(load(nullptr, ptx) == cudaErrorInvalidValue);
  CHECK(load(&library, nullptr) == cudaErrorInvalidValue);
  CHECK(cudaLibraryLoadFromFile(&library, "no such file", nullptr, nullptr, 0, nullptr, nullptr, 0) ==
        cudaErrorFileNotFound);
  CHECK(cudaGetLastError() == cudaErrorFileNotFound);
}

// Less common names of CUDA's, which the recorded cases do not use, and every name in the table.
#include <doctest/doctest.h>

#include <atomic>
#include <string>
#include <thread>
#include <type_traits>

TEST_CASE("pitched memory has three dimensions") {
  cudaPitchedPtr volume{};
  REQUIRE(cudaMalloc3D(&volume, make_cudaExtent(20, 3, 2)) == cudaSuccess);
  CHECK(volume.pitch == 512);
  CHECK(volume.xsize == 20);
  CHECK(volume.ysize == 3);
  CHECK(cudaMemset2D(volume.ptr, volume.pitch, 0, 20, 6) == cudaSuccess);
  CHECK(cudaMemset2D(volume.ptr, volume.pitch, 0, 20, 7) == cudaErrorInvalidValue);
  CHECK(cudaFree(volume.ptr) == cudaSuccess);
  CHECK(cudaMalloc3D(&volume, make_cudaExtent(1, size_t{1} << 32, size_t{1} << 32)) == cudaErrorMemoryAllocation);
  cudaGetLastError();
}

TEST_CASE("the device tells its bus address and bank size, and errors that only a GPU gives have names") {
  char address[16];
  REQUIRE(cudaDeviceGetPCIBusId(address, sizeof address, 0) == cudaSuccess);
  CHECK(std::string(address) == "0000:00:00.0");
  cudaSharedMemConfig bank_size{};
  CHECK(cudaDeviceGetSharedMemConfig(&bank_size) == cudaSuccess);
  CHECK(bank_size == cudaSharedMemBankSizeFourByte);
  CHECK(std::string(cudaGetErrorName(cudaErrorECCUncorrectable)) == "cudaErrorECCUncorrectable");
}

static __global__ void note_launch(long long* out, long long value) {
  cudaGridDependencySynchronize();
  *out = lockstep::detail::is_cooperative_launch() ? -value : value * gridDim.x;
}

TEST_CASE("an extended launch converts its arguments, and follows or refuses each attribute") {
  long long* out = nullptr;
  REQUIRE(cudaMallocHost(&out, sizeof *out) == cudaSuccess);
  cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization, {}};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{2, 1, 0, nullptr, &attribute, 1};
  const auto result = [&] {
    CHECK(cudaLaunchKernelEx(&launch, note_launch, out, 21) == cudaSuccess);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    return *out;
  };
  CHECK(result() == 42);
  attribute.id = cudaLaunchAttributeCooperative;
  attribute.val.cooperative = 1;
  CHECK(result() == -21);
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {2, 1, 1};
  CHECK(cudaLaunchKernelEx(&launch, note_launch, out, 21) == cudaErrorInvalidClusterSize);
  CHECK(cudaGetLastError() == cudaErrorInvalidClusterSize);
  CHECK(cudaFreeHost(out) == cudaSuccess);
}

TEST_CASE("what needs another device is refused") {
  int value = 0;
  CHECK(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 1) == cudaErrorInvalidDevice);
  CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4) == cudaErrorUnsupportedLimit);
  CHECK(cudaDeviceGetByPCIBusId(&value, "0000:3b:00.0") == cudaErrorInvalidDevice);
  cudaGetLastError();
}

TEST_CASE("a stream has its own freed block again at once, and another stream waits its turn") {
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  std::atomic<bool> go{false};
  const cudaHostFn_t hold = [](void* flag) {
    while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
  };
  void *first = nullptr, *other = nullptr, *again = nullptr;
  CHECK(cudaLaunchHostFunc(stream, hold, &go) == cudaSuccess);
  CHECK(cudaMallocAsync(&first, 4096, stream) == cudaSuccess);
  CHECK(cudaFreeAsync(first, stream) == cudaSuccess);
  CHECK(cudaFreeAsync(first, stream) == cudaErrorInvalidValue);
  CHECK(cudaMallocAsync(&other, 4096, nullptr) == cudaSuccess);
  CHECK(cudaMallocAsync(&again, 4096, stream) == cudaSuccess);
  go = true;
  CHECK(other != first);
  CHECK(again == first);
  CHECK(cudaFree(other) == cudaSuccess);
  CHECK(cudaFree(again) == cudaSuccess);
  CHECK(cudaFree(again) == cudaErrorInvalidValue);
  CHECK(cudaStreamDestroy(stream) == cudaSuccess);
  cudaGetLastError();
}

namespace {

__device__ __inline_hint__ int halve(int value) {
  __builtin_assume(value >= 0);
  return value / 2;
}

__global__ void __maxnreg__(32) hinted(int value) {
  if (halve(value) != 2) __trap();
}

}  // namespace

TEST_CASE("nvcc's hints to its optimiser are accepted") {
  hinted<<<1, 1>>>(4);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
}

namespace {

// The volatile keeps the function in the program, so that the linker must find it.
template <class Function>
void require_linked(Function* volatile function) {
  REQUIRE(function != nullptr);
}

void require_named(cudaError_t error, const std::string& name) { REQUIRE(cudaGetErrorName(error) == name); }

}  // namespace

// A using-declaration cannot name a macro.
static_assert(std::is_same_v<decltype(cudaStreamLegacy), cudaStream_t>);
#undef cudaStreamLegacy
enum { cudaStreamLegacy };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define EACH_TYPE(cuda, hip) static_assert(std::is_pointer_v<cuda*>);
#define EACH_CONSTANT(cuda, hip) static_assert(!std::is_void_v<decltype(cuda)>);
#define EACH_FUNCTION(cuda, parameters) require_linked<cudaError_t parameters>(cuda);
#define EACH_ERROR(cuda, hip) require_named(cuda, #cuda);
#define EACH_ADAPTED(cuda, hip) \
  {                             \
    using ::cuda;               \
  }
// NOLINTEND(bugprone-macro-parentheses)

TEST_CASE("every name in the table exists") {
#include "every_name.inc"  // NOLINT(misc-unused-using-decls)
}

// CUDA itself hangs on such sizes.
TEST_CASE("a box whose end overflows is refused") {
  cudaPitchedPtr volume{};
  REQUIRE(cudaMalloc3D(&volume, make_cudaExtent(6, 5, 4)) == cudaSuccess);
  CHECK(cudaMemset3D(volume, 0, make_cudaExtent(6, 5, SIZE_MAX)) == cudaErrorInvalidValue);
  cudaMemcpy3DParms box{};
  box.srcPtr = box.dstPtr = volume;
  box.dstPos.z = SIZE_MAX;
  box.extent = make_cudaExtent(3, 2, 2);
  box.kind = cudaMemcpyDeviceToDevice;
  CHECK(cudaMemcpy3D(&box) == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CHECK(cudaFree(volume.ptr) == cudaSuccess);
}

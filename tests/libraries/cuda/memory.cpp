// The driver's allocations, copies, sets and pools.
#include <numeric>

#include "fixture.hpp"

namespace {

template <class T>
T about(CUdeviceptr pointer, CUpointer_attribute which) {
  T value{};
  ok(cuPointerGetAttribute(&value, which, pointer));
  return value;
}

constexpr CUmemLocation first_device{CU_MEM_LOCATION_TYPE_DEVICE, 0};

}  // namespace

TEST_CASE_FIXTURE(InContext, "a pointer tells its allocation") {
  CUdeviceptr memory = 0, begin = 0;
  size_t bytes = 0, total = 0;
  CHECK(cuMemAlloc(&memory, 0) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuMemAllocPitch(&memory, &bytes, 10, 10, 3) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemAllocPitch(&memory, &total, 10, 3, 4));
  ok(cuMemGetAddressRange(&begin, &bytes, memory + total));
  CHECK(begin == memory);
  CHECK(bytes == 3 * total);
  CHECK(about<unsigned>(memory, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == CU_MEMORYTYPE_DEVICE);
  CHECK(about<CUdeviceptr>(memory + 8, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) == memory);
  const auto id = about<unsigned long long>(memory, CU_POINTER_ATTRIBUTE_BUFFER_ID);
  ok(cuMemFree(memory));
  ok(cuMemAlloc(&memory, bytes));
  CHECK(about<unsigned long long>(memory, CU_POINTER_ATTRIBUTE_BUFFER_ID) != id);
  ok(cuMemGetInfo(&bytes, &total));
  CHECK(bytes < total);

  const auto unknown = reinterpret_cast<CUdeviceptr>(&total);
  int type = -1, device = 0;
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void* answers[] = {&type, &device};
  CHECK(cuMemGetAddressRange(&begin, &bytes, unknown) == CUDA_ERROR_NOT_FOUND);
  CHECK(cuPointerGetAttribute(&type, asked[0], unknown) == CUDA_ERROR_INVALID_VALUE);
  ok(cuPointerGetAttributes(2, asked, answers, unknown));
  CHECK(Numbers{type, device} == Numbers{0, CU_DEVICE_INVALID});
}

TEST_CASE_FIXTURE(InContext, "the device reaches pinned and registered memory") {
  void *plain = nullptr, *mapped = nullptr;
  Numbers registered(2048);
  ok(cuMemAllocHost(&plain, 4));
  ok(cuMemHostAlloc(&mapped, 4, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
  ok(cuMemHostRegister(registered.data(), 8192, CU_MEMHOSTREGISTER_DEVICEMAP));
  unsigned flags = 0;
  ok(cuMemHostGetFlags(&flags, mapped));
  CHECK((flags & ~CU_MEMHOSTALLOC_PORTABLE) == CU_MEMHOSTALLOC_DEVICEMAP);
  for (void* host : {plain, mapped, static_cast<void*>(registered.data())}) {
    CUdeviceptr on_device = 0;
    ok(cuMemHostGetDevicePointer(&on_device, host, 0));
    CHECK(about<unsigned>(on_device, CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == CU_MEMORYTYPE_HOST);
    *static_cast<int*>(host) = 42;
    ok(cuMemcpy(values, on_device, 4));
    CHECK(read(values, 1) == Numbers{42});
  }
  ok(cuMemFreeHost(plain));
  ok(cuMemHostUnregister(registered.data()));
}

TEST_CASE_FIXTURE(InContext, "managed memory takes advice") {
  CUdeviceptr memory = 0;
  if (attribute(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY) == 0 ||
      cuMemAllocManaged(&memory, 4096, CU_MEM_ATTACH_GLOBAL) != CUDA_SUCCESS) {
    MESSAGE("skipped: no managed memory");
    return;
  }
  CHECK(about<int>(memory, CU_POINTER_ATTRIBUTE_IS_MANAGED) == 1);
  ok(cuStreamAttachMemAsync(stream, memory, 0, CU_MEM_ATTACH_GLOBAL));
  if (attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) == 0) return;
  ok(cuMemAdvise(memory, 4096, CU_MEM_ADVISE_SET_READ_MOSTLY, first_device));
  ok(cuMemPrefetchAsync(memory, 4096, first_device, 0, stream));
  int is_read_mostly[2] = {};
  void* answer = &is_read_mostly[1];
  size_t bytes = sizeof(int);
  CUmem_range_attribute asked = CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY;
  ok(cuMemRangeGetAttribute(is_read_mostly, bytes, asked, memory, 4096));
  ok(cuMemRangeGetAttributes(&answer, &bytes, &asked, 1, memory, 4096));
  CHECK(is_read_mostly[0] + is_read_mostly[1] == 2);
}

TEST_CASE_FIXTURE(InContext, "sets fill elements of each size, and only those") {
  CHECK(cuMemsetD32(values + 2, 0, 1) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuMemsetD32(values, 0, 1025) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuMemsetD2D32(values, 18, 0, 2, 2) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemsetD32(values, 0x01020304, 2));
  ok(cuMemsetD16(values + 8, 0x0506, 3));
  ok(cuMemsetD32Async(values + 16, 0x0708090a, 1, stream));
  ok(cuMemsetD16Async(values + 18, 0x0b0c, 1, stream));
  ok(cuMemsetD8Async(values + 21, 0x0d, 2, stream));
  CHECK(read(values, 6) == Numbers{0x01020304, 0x01020304, 0x05060506, 0x0506, 0x0b0c090a, 0x0d0d00});
  ok(cuMemsetD8(values, 0, 24));
  ok(cuMemsetD2D32(values, 24, 0x0102, 1, 2));
  ok(cuMemsetD2D16(values + 4, 24, 0x0304, 1, 2));
  ok(cuMemsetD2D8(values + 9, 24, 5, 3, 2));
  ok(cuMemsetD2D32Async(values + 12, 24, 0x0607, 1, 2, stream));
  ok(cuMemsetD2D16Async(values + 16, 24, 0x0809, 2, 2, stream));
  ok(cuMemsetD2D8Async(values + 20, 24, 10, 1, 2, stream));
  CHECK(read(values, 13) == Numbers{0x0102, 0x0304, 0x05050500, 0x0607, 0x08090809, 10, 0x0102, 0x0304, 0x05050500,
                                    0x0607, 0x08090809, 10, 0});
}

TEST_CASE_FIXTURE(InContext, "copies pass a value along") {
  const int sent[] = {1, 2};
  int got[2] = {};
  CHECK(cuMemcpyHtoD(reinterpret_cast<CUdeviceptr>(got), sent, 4) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemcpyHtoD(values, &sent[0], 4));
  ok(cuMemcpyHtoDAsync(values + 4, &sent[1], 4, stream));
  ok(cuMemcpyDtoD(values + 8, values, 8));
  ok(cuMemcpyDtoDAsync(values + 16, values + 8, 8, stream));
  ok(cuMemcpyPeer(values + 24, context, values + 16, context, 8));
  ok(cuMemcpyPeerAsync(values + 32, context, values + 24, context, 8, stream));
  ok(cuMemcpyAsync(values + 40, values + 32, 8, stream));
  CUdeviceptr to[] = {values + 48, values + 52}, from[] = {values + 44, values + 40};
  size_t bytes[] = {4, 4}, first = 0;
  CUmemcpyAttributes in_order{CU_MEMCPY_SRC_ACCESS_ORDER_STREAM, {}, {}, 0};
  ok(cuMemcpyBatchAsync(to, from, bytes, 2, &in_order, &first, 1, stream));
  ok(cuMemcpyDtoHAsync(got, values + 48, 8, stream));
  ok(cuStreamSynchronize(stream));
  CHECK(Numbers{got[0], got[1]} == Numbers{2, 1});
}

TEST_CASE_FIXTURE(InContext, "boxes are copied between offsets") {
  Numbers cube(27);
  std::iota(cube.begin(), cube.end(), 0);
  CUDA_MEMCPY2D plane{4, 1, CU_MEMORYTYPE_HOST,   cube.data(), 0,      nullptr, 12,
                      4, 0, CU_MEMORYTYPE_DEVICE, nullptr,     values, nullptr, 12,
                      8, 2};
  const CUDA_MEMCPY3D box{8, 1, 1, 0, CU_MEMORYTYPE_HOST,    cube.data(), 0,      nullptr, nullptr, 12, 3,
                          0, 0, 0, 0, CU_MEMORYTYPE_UNIFIED, nullptr,     values, nullptr, nullptr, 4,  3,
                          4, 2, 2};
  const CUDA_MEMCPY3D_PEER peer{8, 1, 1, 0, CU_MEMORYTYPE_DEVICE, nullptr, values + 512, nullptr, context, 12, 3,
                                0, 0, 0, 0, CU_MEMORYTYPE_DEVICE, nullptr, values,       nullptr, context, 4,  3,
                                4, 2, 2};
  ok(cuMemcpyHtoD(values + 512, cube.data(), 108));
  const auto take = [&](CUresult result) {
    ok(result);
    Numbers taken = read(values, 6);
    ok(cuMemsetD8(values, 0, 24));
    return taken;
  };
  const Numbers of_plane{0, 4, 5, 0, 7, 8}, of_box{14, 17, 0, 23, 26, 0};
  CHECK(take(cuMemcpy2D(&plane)) == of_plane);
  CHECK(take(cuMemcpy2DUnaligned(&plane)) == of_plane);
  CHECK(take(cuMemcpy2DAsync(&plane, stream)) == of_plane);
  CHECK(take(cuMemcpy3D(&box)) == of_box);
  CHECK(take(cuMemcpy3DAsync(&box, stream)) == of_box);
  CHECK(take(cuMemcpy3DPeer(&peer)) == of_box);
  CHECK(take(cuMemcpy3DPeerAsync(&peer, stream)) == of_box);
  plane.dstPitch = 8;
  CHECK(cuMemcpy2D(&plane) == CUDA_ERROR_INVALID_VALUE);
}

TEST_CASE_FIXTURE(InContext, "pools serve streams") {
  CUmemLocation place = first_device;
  CUmemoryPool pool = nullptr, usual = nullptr, found = nullptr;
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = place;
  ok(cuMemPoolCreate(&pool, &properties));
  ok(cuDeviceGetDefaultMemPool(&usual, 0));
  ok(cuMemGetDefaultMemPool(&found, &place, properties.allocType));
  CHECK(found == usual);
  ok(cuDeviceSetMemPool(0, pool));
  ok(cuMemGetMemPool(&found, &place, properties.allocType));
  CHECK(found == pool);

  CUdeviceptr memory[2] = {};
  cuuint64_t bytes = 1 << 30;
  ok(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &bytes));
  ok(cuMemAllocAsync(&memory[0], 1024, stream));
  ok(cuMemAllocFromPoolAsync(&memory[1], 2048, pool, stream));
  ok(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &bytes));
  CHECK(bytes == 3072);
  const CUmemAccessDesc access{place, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemAccess_flags flags{};
  ok(cuMemPoolSetAccess(pool, &access, 1));
  ok(cuMemPoolGetAccess(&flags, pool, &place));
  CHECK(flags == access.flags);

  // This pool was not made to be shared.
  int file = -1;
  CUmemPoolPtrExportData exported{};
  CHECK(cuMemPoolExportToShareableHandle(&file, pool, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0) != CUDA_SUCCESS);
  CHECK(cuMemPoolImportFromShareableHandle(&found, nullptr, CU_MEM_HANDLE_TYPE_NONE, 0) != CUDA_SUCCESS);
  CHECK(cuMemPoolExportPointer(&exported, values) != CUDA_SUCCESS);
  CHECK(cuMemPoolImportPointer(memory, pool, nullptr) == CUDA_ERROR_INVALID_VALUE);

  for (const CUdeviceptr one : memory) ok(cuMemFreeAsync(one, stream));
  ok(cuStreamSynchronize(stream));
  ok(cuMemPoolTrimTo(pool, 0));
  ok(cuMemSetMemPool(&place, properties.allocType, usual));
  ok(cuDeviceGetMemPool(&found, 0));
  CHECK(found == usual);
  ok(cuMemPoolDestroy(pool));
}

TEST_CASE_FIXTURE(InContext, "sharing refuses what was not made to be shared") {
  CUipcMemHandle memory{};
  CUipcEventHandle signal{};
  CUdeviceptr opened = 0;
  CUevent event = nullptr;
  CHECK(cuIpcGetMemHandle(&memory, reinterpret_cast<CUdeviceptr>(&opened)) != CUDA_SUCCESS);
  CHECK(cuIpcOpenMemHandle(&opened, memory, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) != CUDA_SUCCESS);
  CHECK(cuIpcCloseMemHandle(0) != CUDA_SUCCESS);
  ok(cuEventCreate(&event, CU_EVENT_DEFAULT));
  CHECK(cuIpcGetEventHandle(&signal, event) != CUDA_SUCCESS);
  ok(cuEventDestroy(event));
  CHECK(cuIpcOpenEventHandle(nullptr, signal) != CUDA_SUCCESS);
}

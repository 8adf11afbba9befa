// Reserving addresses, and mapping memory into them.
#include <unistd.h>

#include "fixture.hpp"

TEST_CASE_FIXTURE(WithModule, "pages are mapped where the program says") {
  CUmemAllocationProp properties{
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, nullptr, {}};
  size_t unit = 0;
  if (attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) == 0) {
    CHECK(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM) ==
          CUDA_ERROR_NOT_SUPPORTED);
    return;
  }
  ok(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  CUdeviceptr base = 0, begin = 0;
  CUmemGenericAllocationHandle lower = 0, upper = 0, other = 0;
  CHECK(cuMemAddressReserve(&base, 4096, 0, 0, 0) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuMemCreate(&lower, size_t{1} << 46, &properties, 0) == CUDA_ERROR_OUT_OF_MEMORY);
  ok(cuMemAddressReserve(&base, 8 * unit, 8 * unit, 0, 0));
  CHECK(base % (8 * unit) == 0);
  ok(cuMemCreate(&lower, 2 * unit, &properties, 0));
  properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  ok(cuMemCreate(&upper, unit, &properties, 0));
  CHECK(cuMemMap(base, unit, 0, lower, 0) == CUDA_ERROR_NOT_SUPPORTED);
  ok(cuMemMap(base, 2 * unit, 0, lower, 0));
  CHECK(cuMemMap(base + unit, unit, 0, upper, 0) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemMap(base + 2 * unit, unit, 0, upper, 0));
  ok(cuMemRelease(lower));

  CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CHECK(cuMemcpyHtoD(base, &amount, 4) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuMemSetAccess(base, 4 * unit, &access, 1) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemSetAccess(base, 2 * unit, &access, 1));
  ok(cuMemSetAccess(base + 2 * unit, unit, &access, 1));

  // A set, a kernel and a copy each run across the seam.
  values = base + 2 * unit - 8;
  ok(cuMemsetD32(values, 5, 4));
  ok(cuLaunchKernel(add, 1, 1, 1, 3, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(read(values, 4) == Numbers{106, 106, 106, 5});
  // So do rows, of which the second is cut in two.
  ok(cuMemsetD32(values - 64, 0, 32));
  ok(cuMemsetD2D32(values - 32, 32, 7, 4, 3));
  Numbers rows(15);
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = values - 32;
  copy.srcPitch = 32;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = rows.data();
  copy.dstPitch = copy.WidthInBytes = 20;
  copy.Height = 3;
  ok(cuMemcpy2DUnaligned(&copy));
  CHECK(Numbers(rows.begin(), rows.begin() + 14) == Numbers{7, 7, 7, 7, 0, 7, 7, 7, 7, 0, 7, 7, 7, 7});
  ok(cuMemcpyHtoD(values, Numbers{106, 106, 106, 5}.data(), 16));
  CHECK(cuMemsetD8(base, 0, 3 * unit + 1) == CUDA_ERROR_INVALID_VALUE);
  CHECK(cuMemFree(base) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemGetAddressRange(&begin, nullptr, values + 12));
  CHECK(begin == base + 2 * unit);

  // The same pages, by way of a file descriptor, appear at a second address.
  int file = -1;
  ok(cuMemExportToShareableHandle(&file, upper, properties.requestedHandleTypes, 0));
  ok(cuMemImportFromShareableHandle(&other, pointer_to(file), properties.requestedHandleTypes));
  close(file);
  ok(cuMemMap(base + 3 * unit, unit, 0, other, 0));
  ok(cuMemRelease(other));
  access.flags = CU_MEM_ACCESS_FLAGS_PROT_READ;
  ok(cuMemSetAccess(base + 3 * unit, unit, &access, 1));
  unsigned long long flags = 0;
  ok(cuMemGetAccess(&flags, &access.location, base + 3 * unit));
  CHECK(flags == access.flags);
  CHECK(cuMemcpyHtoD(base + 3 * unit, &amount, 4) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemsetD32(values + 8, 9, 1));
  CHECK(read(base + 3 * unit, 2) == Numbers{9, 5});

  // Pages keep their contents when they move.
  ok(cuMemRetainAllocationHandle(&other, pointer_to(base + 8)));
  CHECK(other == lower);
  ok(cuMemGetAllocationPropertiesFromHandle(&properties, other));
  CHECK(properties.requestedHandleTypes == CU_MEM_HANDLE_TYPE_NONE);
  CHECK(cuMemUnmap(base, unit) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemUnmap(base, 2 * unit));
  CHECK(cuMemcpyHtoD(base, &amount, 4) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemMap(base + 4 * unit, 2 * unit, 0, other, 0));
  ok(cuMemSetAccess(base + 4 * unit, 2 * unit, &access, 1));
  CHECK(read(values + 4 * unit, 2) == Numbers{106, 106});

  CHECK(cuMemAddressFree(base, 8 * unit) == CUDA_ERROR_INVALID_VALUE);
  ok(cuMemUnmap(base + 2 * unit, 4 * unit));
  ok(cuMemRelease(other));
  ok(cuMemRelease(upper));
  ok(cuMemAddressFree(base, 8 * unit));
}

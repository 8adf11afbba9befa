// On the CPU, the BLAS must not read beyond a vector, since the next page may not exist.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "operands.hpp"

TEST_CASE("a complex vector may end at the end of a page") {
  const Type type = CUDA_C_64F;
  const size_t page = sysconf(_SC_PAGESIZE);
  auto* pages = static_cast<char*>(mmap(nullptr, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(mprotect(pages, page, PROT_READ | PROT_WRITE) == 0);
  REQUIRE(cudaHostRegister(pages, page, cudaHostRegisterDefault) == cudaSuccess);
  ok(cublasCreate(&handle));
  for (const int n : {6, 66}) {
    auto* x = reinterpret_cast<cuDoubleComplex*>(pages + page) - n;
    const DeviceArray<cuDoubleComplex*> list(std::vector<cuDoubleComplex*>{x});
    const Operand a(type, 2.0 * identity(n)), y(type, constant(n, 1, 0));
    const Scalar one(type, 1);
    int info = 0;
    std::fill_n(x, n, cuDoubleComplex{16, 0});
    for (const auto fill : fills) {
      ok(cublasZtrsv(handle, fill, as_is, non_unit, n, a, a.ld, x, 1));
      ok(cublasZhemv(handle, fill, n, one, a, a.ld, x, 1, one, y, 1));
    }
    ok(cublasZgetrsBatched(handle, as_is, n, 1, a.list(), a.ld, nullptr, list, n, &info, 1));
    ok(cublasZgelsBatched(handle, as_is, n, n, 1, a.list(), a.ld, list, n, &info, nullptr, 1));
    ok(cublasZgemv(handle, as_is, n, n, one, a, a.ld, x, 1, one, y, 1));
    ok(cublasZhemv(handle, upper, 1, one, a, a.ld, y, 1, one, x + n - 1, 1));
    y.expect(constant(n, 1, 16 + 8 + 2));
  }
  ok(cublasDestroy(handle));
  CHECK(cudaHostUnregister(pages) == cudaSuccess);
  CHECK(munmap(pages, 2 * page) == 0);
}

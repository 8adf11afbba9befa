// On the CPU, the BLAS must not read beyond a matrix, since the next page may not exist.
#include <sys/mman.h>

#include "solver.hpp"

namespace {

// Complex numbers in registered host memory, which end where pages without access begin.
class AtPageEnd {
 public:
  explicit AtPageEnd(const Dense& values)
      : pages_(static_cast<char*>(mmap(nullptr, 2 * half, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        first_(reinterpret_cast<Number*>(pages_ + half) - values.elements.size()) {
    REQUIRE(mprotect(pages_, half, PROT_READ | PROT_WRITE) == 0);
    REQUIRE(cudaHostRegister(pages_, half, 0) == cudaSuccess);
    std::copy(values.elements.begin(), values.elements.end(), first_);
  }
  ~AtPageEnd() {
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    cudaHostUnregister(pages_);
    munmap(pages_, 2 * half);
  }

  operator cuDoubleComplex*() const { return reinterpret_cast<cuDoubleComplex*>(first_); }

 private:
  static constexpr size_t half = 1 << 20;
  char* pages_;
  Number* first_;
};

}  // namespace

TEST_CASE("complex matrices may end at the end of a page") {
  Solver s(CUDA_C_64F);
  for (const int n : {3, 6, 70}) {
    const Dense a = s.positive(n);
    const DeviceMatrix w = s.reals(n);
    for (const cublasFillMode_t fill : {lower, upper}) {
      REQUIRE_CALL(cusolverDnZpotri(s.handle, fill, n, AtPageEnd(a), n, nullptr, 1, s.info));
      REQUIRE_CALL(cusolverDnZheevd(s.handle, with_vectors, fill, n, AtPageEnd(a), n, w, nullptr, 1, s.info));
    }
    REQUIRE_CALL(
        cusolverDnZgetrs(s.handle, CUBLAS_OP_N, n, 1, AtPageEnd(a), n, nullptr, AtPageEnd(s.random(n, 1)), n, s.info));
    REQUIRE_CALL(cusolverDnZgesvd(s.handle, 'A', 'A', n, n, AtPageEnd(a), n, w, AtPageEnd(a), n, AtPageEnd(a), n,
                                  nullptr, 1, nullptr, s.info));
    CHECK(s.take_info() == 0);
  }
}

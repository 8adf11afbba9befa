// An array with inaccessible memory on both sides, registered for kernels to use.
#pragma once

#include <cuda_runtime.h>
#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

template <class T>
class GuardedPages {
 public:
  // Only the pages that are touched take memory.
  explicit GuardedPages(size_t bytes = 65536) : bytes_(bytes) {
    mapping_ = static_cast<char*>(
        mmap(nullptr, bytes + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    REQUIRE(mapping_ != MAP_FAILED);
    REQUIRE(mprotect(mapping_ + guard, bytes, PROT_READ | PROT_WRITE) == 0);
    REQUIRE(cudaHostRegister(begin(), bytes, cudaHostRegisterDefault) == cudaSuccess);
  }
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;
  ~GuardedPages() {
    cudaHostUnregister(begin());
    munmap(mapping_, bytes_ + 2 * guard);
  }

  T* begin() const { return reinterpret_cast<T*>(mapping_ + guard); }
  T* end() const { return reinterpret_cast<T*>(mapping_ + guard + bytes_); }

 private:
  static constexpr size_t guard = 1 << 20;
  char* mapping_;
  size_t bytes_;
};

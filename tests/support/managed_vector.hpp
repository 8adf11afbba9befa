// A vector that both the host and kernels may use.
#pragma once

#include <cuda_runtime.h>

#include <new>
#include <vector>

template <class T>
struct ManagedAllocator {
  using value_type = T;

  T* allocate(size_t count) {
    T* values = nullptr;
    if (cudaMallocManaged(&values, count * sizeof(T)) != cudaSuccess) throw std::bad_alloc();
    return values;
  }
  void deallocate(T* values, size_t /*count*/) { cudaFree(values); }

  bool operator==(const ManagedAllocator&) const { return true; }
  bool operator!=(const ManagedAllocator&) const { return false; }
};

template <class T>
using ManagedVector = std::vector<T, ManagedAllocator<T>>;

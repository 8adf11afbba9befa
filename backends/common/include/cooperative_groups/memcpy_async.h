// Copies that a group's threads share out. CUDA lets them finish at any time up to the wait; here they finish at once.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDACC__
namespace cooperative_groups {
namespace __v1 {

template <class Group, class T>
__device__ void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  void* const target = to;
  const void* const source = from;
  const auto copy = [&](auto* units, size_t count) {
    using Unit = std::remove_pointer_t<decltype(units)>;
    for (size_t i = group.thread_rank(); i < count; i += group.size()) units[i] = static_cast<const Unit*>(source)[i];
  };
  if (((reinterpret_cast<size_t>(target) | reinterpret_cast<size_t>(source) | bytes) & 3) != 0) {
    return copy(static_cast<char*>(target), bytes);
  }
  copy(static_cast<unsigned*>(target), bytes / 4);
}

// This form counts elements.
template <class Group, class T>
__device__ void memcpy_async(const Group& group, T* to, size_t to_count, const T* from, size_t from_count) {
  memcpy_async(group, to, from, (to_count < from_count ? to_count : from_count) * sizeof(T));
}

template <class Group>
__device__ void wait(const Group& group) {
  group.sync();
}

template <unsigned Stages, class Group>
__device__ void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace __v1
}  // namespace cooperative_groups
#endif

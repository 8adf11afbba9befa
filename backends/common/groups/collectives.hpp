// Reductions and scans over cooperative groups. The operation must be associative, and a tile's must commute.
#pragma once

#include "../include/cooperative_groups.h"

namespace cooperative_groups {
namespace __v1 {

// Unlike the standard library's, less and greater give a value.
template <class T>
struct plus {
  __device__ T operator()(T a, T b) const { return a + b; }
};
template <class T>
struct less {
  __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T>
struct greater {
  __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T>
struct bit_and {
  __device__ T operator()(T a, T b) const { return a & b; }
};
template <class T>
struct bit_or {
  __device__ T operator()(T a, T b) const { return a | b; }
};
template <class T>
struct bit_xor {
  __device__ T operator()(T a, T b) const { return a ^ b; }
};

namespace details {

using lockstep::detail::groups::LaneSet;
using lockstep::detail::groups::WarpTile;
using lockstep::detail::groups::WideTile;

template <class Group, class T, class Operation>
__device__ T scan_lanes(const Group& group, T value, Operation& operation) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = operation(earlier, value);
  }
  return value;
}

// What the first `count` warps of a wide tile have offered, combined.
template <class OfWarp, class Operation>
__device__ auto combine_warps(OfWarp of_warp, unsigned count, Operation& operation) {
  auto total = of_warp(0);
  for (unsigned warp = 1; warp < count; ++warp) total = operation(total, of_warp(warp));
  return total;
}

template <class T, class Operation>
__device__ T reduce(const LaneSet& group, T value, Operation& operation) {
  return group.shfl(scan_lanes(group, value, operation), group.size() - 1);
}

template <unsigned Size, class T, class Operation>
__device__ T reduce(const WarpTile<Size>& tile, T value, Operation& operation) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = operation(value, tile.shfl_xor(value, distance));
  return value;
}

template <unsigned Size, class T, class Operation>
__device__ T reduce(const WideTile<Size>& tile, T value, Operation& operation) {
  return tile.exchange(details::reduce(WarpTile<32>(), value, operation), 0,
                       [&](auto of_warp) { return combine_warps(of_warp, Size / 32, operation); });
}

template <bool exclusive, class Group, class T, class Operation>
__device__ T scan(const Group& group, T value, Operation& operation, std::false_type /*is_wide*/) {
  value = scan_lanes(group, value, operation);
  if (!exclusive) return value;
  value = group.shfl_up(value, 1);
  return group.thread_rank() == 0 ? T{} : value;
}

template <bool exclusive, class Group, class T, class Operation>
__device__ T scan(const Group& tile, T value, Operation& operation, std::true_type /*is_wide*/) {
  const WarpTile<32> warp;
  const T inclusive = scan_lanes(warp, value, operation);
  const T own = exclusive ? warp.shfl_up(inclusive, 1) : inclusive;
  const bool has_own = !exclusive || warp.thread_rank() != 0;
  return tile.exchange(inclusive, 31, [&](auto of_warp) -> T {
    if (tile.thread_rank() < 32) return has_own ? own : T{};
    const T before = combine_warps(of_warp, tile.thread_rank() / 32, operation);
    return has_own ? T(operation(before, own)) : before;
  });
}

template <unsigned Size>
__device__ std::true_type is_wide(const WideTile<Size>*) {
  return {};
}
__device__ inline std::false_type is_wide(const void*) { return {}; }

// Gives what a cuda::atomic or a cuda::atomic_ref held before.
template <class Atomic, class T, class Operation>
__device__ auto update(Atomic& atomic, T value, Operation& operation) {
  auto old = atomic.load();
  while (!atomic.compare_exchange_weak(old, operation(old, value))) continue;
  return old;
}

template <class T, class Value>
__device__ void store(T* destination, Value value) {
  *destination = value;
}
template <class Atomic, class Value>
__device__ auto store(Atomic& destination, Value value) -> decltype(destination.store(value)) {
  destination.store(value);
}

}  // namespace details

template <class Group, class T, class Operation>
__device__ auto reduce(const Group& group, T value, Operation operation) {
  return details::reduce(group, std::decay_t<decltype(operation(value, value))>(value), operation);
}

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Operation operation = {}) {
  return details::scan<false>(group, value, operation, details::is_wide(&group));
}

// The first thread gets a value-initialised T, whatever the operation.
template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Operation operation = {}) {
  return details::scan<true>(group, value, operation, details::is_wide(&group));
}

// CUDA lets these two finish at any time up to the group's next sync. Here they finish at once.
template <class Group, class Atomic, class T, class Operation>
__device__ void reduce_update_async(const Group& group, Atomic&& atomic, T value, Operation operation) {
  const auto total = __v1::reduce(group, value, operation);
  if (group.thread_rank() == 0) details::update(atomic, total, operation);
}

template <class Group, class Destination, class T, class Operation>
__device__ void reduce_store_async(const Group& group, Destination&& destination, T value, Operation operation) {
  const auto total = __v1::reduce(group, value, operation);
  if (group.thread_rank() == 0) details::store(destination, total);
}

// These scans begin with what the atomic holds, and add the group's total to it in one step.
template <class Group, class Atomic, class T, class Operation = plus<T>>
__device__ T inclusive_scan_update(const Group& group, Atomic&& atomic, T value, Operation operation = {}) {
  const T own = __v1::inclusive_scan(group, value, operation);
  const unsigned last = group.size() - 1;
  return operation(group.shfl(group.thread_rank() == last ? T(details::update(atomic, own, operation)) : own, last),
                   own);
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
__device__ T exclusive_scan_update(const Group& group, Atomic&& atomic, T value, Operation operation = {}) {
  const T before = __v1::exclusive_scan(group, value, operation);
  const T own = group.thread_rank() == 0 ? value : T(operation(before, value));
  const unsigned last = group.size() - 1;
  const T start = group.shfl(group.thread_rank() == last ? T(details::update(atomic, own, operation)) : own, last);
  return group.thread_rank() == 0 ? start : T(operation(start, before));
}

}  // namespace __v1
}  // namespace cooperative_groups

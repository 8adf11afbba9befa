// CUDA's cooperative groups, over its barriers and warp operations.
#pragma once

#ifdef __CUDACC__

#include "../groups/lanes.hpp"
#include "../groups/wide_tile.hpp"

namespace cooperative_groups {
namespace __v1 {

// A group whose kind is known only when it runs. The others hide its functions with their own, which are direct.
class thread_group {
 public:
  using Count = unsigned long long;

  __device__ void sync() const {
    if (kind_ == Kind::lanes) return lockstep::detail::groups::LaneSet(lanes_).sync();
    kind_ == Kind::block ? __syncthreads() : lockstep::detail::synchronize_grid();
  }
  __device__ Count size() const {
    if (kind_ == Kind::lanes) return lockstep::detail::groups::LaneSet(lanes_).size();
    return lockstep::detail::groups::block_size() * (kind_ == Kind::grid ? blocks() : 1);
  }
  __device__ Count num_threads() const { return size(); }
  __device__ Count thread_rank() const {
    if (kind_ == Kind::lanes) return lockstep::detail::groups::LaneSet(lanes_).thread_rank();
    return lockstep::detail::groups::rank_in_block() +
           lockstep::detail::groups::block_size() * (kind_ == Kind::grid ? block() : 0);
  }

  // The members in the caller's warp.
  __device__ unsigned lanes() const {
    namespace groups = lockstep::detail::groups;
    return kind_ == Kind::lanes ? lanes_ : groups::low_bits(groups::block_size() - groups::rank_in_block() / 32 * 32);
  }

 protected:
  enum class Kind { lanes, block, grid };

  __device__ explicit thread_group(Kind kind, unsigned members = 0) : kind_(kind), lanes_(members) {}
  __device__ static Count blocks() { return Count{gridDim.x} * gridDim.y * gridDim.z; }
  __device__ static Count block() { return blockIdx.x + gridDim.x * (blockIdx.y + Count{gridDim.y} * blockIdx.z); }

 private:
  Kind kind_;
  unsigned lanes_;
};

// Of a barrier in two steps, the second does all the work.
class thread_block : public thread_group {
 public:
  struct arrival_token {};

  __device__ thread_block() : thread_group(Kind::block) {}
  __device__ static void sync() { __syncthreads(); }
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token) { sync(); }
  __device__ static unsigned thread_rank() { return lockstep::detail::groups::rank_in_block(); }
  __device__ static unsigned size() { return lockstep::detail::groups::block_size(); }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  __device__ static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  __device__ static dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
  __device__ static dim3 group_dim() { return dim_threads(); }
};

// Its barrier needs a launch by cudaLaunchCooperativeKernel.
class grid_group : public thread_group {
 public:
  struct arrival_token {};

  __device__ grid_group() : thread_group(Kind::grid) {}
  __device__ static bool is_valid() { return lockstep::detail::is_cooperative_launch(); }
  __device__ static void sync() { lockstep::detail::synchronize_grid(); }
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token) { sync(); }
  __device__ static Count num_blocks() { return blocks(); }
  __device__ static Count block_rank() { return block(); }
  __device__ static Count size() { return num_blocks() * thread_block::size(); }
  __device__ static Count num_threads() { return size(); }
  __device__ static Count thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  __device__ static dim3 group_dim() { return dim_blocks(); }
  __device__ static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  __device__ static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
};

namespace details {

// A group's place among those that its parent was cut into.
class Part {
 public:
  __device__ Part(unsigned rank, unsigned count) : rank_(rank), count_(count) {}
  __device__ unsigned meta_group_rank() const { return rank_; }
  __device__ unsigned meta_group_size() const { return count_; }

 private:
  unsigned rank_, count_;
};

template <class Parent>
__device__ Part part_of(const Parent& parent, unsigned size) {
  return {static_cast<unsigned>(parent.thread_rank() / size), static_cast<unsigned>((parent.size() + size - 1) / size)};
}

// A group within a warp, which is a thread_group too.
template <class Lanes>
class WithinWarp : public Lanes, public thread_group {
 public:
  __device__ explicit WithinWarp(Lanes members = Lanes())
      : Lanes(members), thread_group(Kind::lanes, members.lanes()) {}
  using Lanes::lanes;
  using Lanes::num_threads;
  using Lanes::size;
  using Lanes::sync;
  using Lanes::thread_rank;
};

}  // namespace details

class coalesced_group : public details::WithinWarp<lockstep::detail::groups::LaneSet>, public details::Part {
 public:
  __device__ explicit coalesced_group(unsigned members, details::Part part = {0, 1})
      : WithinWarp(LaneSet(members)), Part(part) {}
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  using thread_block_tile<Size, void>::thread_block_tile;
};

template <unsigned Size>
class thread_block_tile<Size, void>
    : public std::conditional_t<(Size > 32), lockstep::detail::groups::WideTile<Size>,
                                details::WithinWarp<lockstep::detail::groups::WarpTile<Size>>>,
      public details::Part {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile has 1, 2, 4, ... or 1024 threads");

 public:
  __device__ explicit thread_block_tile(details::Part part) : Part(part) {}
};

// Tiles of several warps bring their own memory.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

__device__ inline thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize>
__device__ thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}
__device__ inline grid_group this_grid() { return {}; }
__device__ __forceinline__ coalesced_group coalesced_threads() {
  return coalesced_group(lockstep::detail::groups::coalesced_lanes());
}

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  if (Size > 32 && std::is_same<Parent, thread_block>::value) lockstep::detail::groups::prepare_wide_tiles();
  return thread_block_tile<Size, Parent>(details::part_of(parent, Size));
}

__device__ inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

__device__ inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) __trap();
  const unsigned first = parent.thread_rank() / size * size;
  return coalesced_group(parent.lanes_from(first) & ~parent.lanes_from(first + size), details::part_of(parent, size));
}

__device__ inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return tiled_partition(coalesced_group(parent.lanes()), size);
}

// Groups are numbered by their first lanes.
template <class Group, class Label>
__device__ coalesced_group labeled_partition(const Group& parent, Label label) {
  using Bits = std::conditional_t<std::is_pointer<Label>::value, unsigned long long, Label>;
  const unsigned members = lockstep::detail::groups::matching_lanes(parent.lanes(), (Bits)label);
  const unsigned first = members & -members;
  const unsigned firsts =
      lockstep::detail::groups::voting_lanes(parent.lanes(), first == 1U << lockstep::detail::groups::lane());
  return coalesced_group(members,
                         {static_cast<unsigned>(__popc(firsts & (first - 1))), static_cast<unsigned>(__popc(firsts))});
}

template <class Group>
__device__ coalesced_group binary_partition(const Group& parent, bool predicate) {
  const unsigned chosen = lockstep::detail::groups::voting_lanes(parent.lanes(), predicate);
  if (chosen == 0 || chosen == parent.lanes()) return coalesced_group(parent.lanes());
  return coalesced_group(predicate ? chosen : parent.lanes() & ~chosen, {predicate, 2});
}

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}
template <class Group>
__device__ void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
__device__ auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__device__ auto group_size(const Group& group) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  std::decay_t<decltype(function(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace __v1

// libcu++ declares the groups in that namespace too, and does not make it inline.
using namespace __v1;

}  // namespace cooperative_groups

#endif

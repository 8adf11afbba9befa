// What a kernel asks of its backend when it launches children. It includes nothing, since the GPU's library reads it.
#pragma once

namespace lockstep {
namespace detail {
namespace children {

using Word = __UINT64_TYPE__;

// The numbers of the streams that a kernel need not create. Those that it creates, and its events, come after them.
enum : Word { block_stream = 0, thread_stream = 2, tail_stream = 3, forgotten_stream = 4, first_handle = 16 };

enum class Action : unsigned { launch, record, wait };

struct Request {
  Action action;
  unsigned argument_bytes;
  const void* kernel;
  Word event;
  // A block's own stream also has the number of that block, and a thread's own has both numbers.
  Word stream, owning_block;
  unsigned owning_thread;
  unsigned blocks[3], threads[3], shared_bytes;
};

// Part of cudaFuncAttributes, and the size of the packed arguments.
struct KernelFacts {
  unsigned argument_bytes, shared_bytes, constant_bytes, local_bytes;
  int thread_limit, dynamic_shared_limit, registers, ptx_version, binary_version, carveout;
};

// The device's facts are numbered. Its limits come by cudaLimit, and then the attributes of each device in turn.
enum : unsigned {
  device_fact,
  device_count_fact,
  cache_preference_fact,
  first_limit_fact,
  // A launch fails if so many are sure to be pending: its grid's tail launches, and the grid's depth in its family. A
  // GPU also counts the children that happen to be still running.
  pending_limit_fact = first_limit_fact + 4,
  first_attribute_fact = first_limit_fact + 8,
  attributes_of_a_device = 192
};
constexpr Word no_fact = ~Word{0};

}  // namespace children
}  // namespace detail
}  // namespace lockstep

// Each backend defines these. A kernel that may reach one of them is a parent.
extern "C" {

// Copies the request and the arguments. Gives a cudaError_t.
int lockstep_child_queue(const lockstep::detail::children::Request* request, const void* arguments);

// The last error of the calling thread, which has this number in its block.
int lockstep_child_error(unsigned thread);
void lockstep_child_set_error(unsigned thread, int error);

lockstep::detail::children::Word lockstep_child_handle();
lockstep::detail::children::Word lockstep_child_fact(unsigned number);

// False if it is no kernel.
bool lockstep_child_kernel(const void* kernel, lockstep::detail::children::KernelFacts* facts);

// For a launch that the kernel's facts allow.
int lockstep_child_occupancy(const void* kernel, int threads, unsigned shared_bytes);
}

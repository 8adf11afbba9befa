// The pinned memory in which kernels leave their requests for the host, and find the host's answers.
#pragma once

#include "../../common/children/requests.hpp"

namespace lockstep {
namespace detail {
namespace children {

struct KernelEntry {
  const void* stub;  // Null if the kernel cannot be launched.
  KernelFacts facts;
  int resident_blocks[32];  // By the warps in a block, less one, with no dynamic shared memory.
};

// For one link's kernels on one device.
struct Answers {
  const Word* facts;
  const KernelEntry* kernels;  // A kernel's address in device code is its index plus one.
  unsigned kernel_count, shared_bytes_of_multiprocessor;
};

struct Log;

struct Parent {
  Log* log;
  Word pending;  // See pending_limit_fact.
};

// The last argument of a parent.
struct ParentArgument {
  Parent* parent;
  const Answers* answers;
};

// Its arguments follow it.
struct Entry {
  Request request;
  const Parent* parent;
};

constexpr Word entry_bytes(const Request& request) { return (sizeof(Entry) + request.argument_bytes + 7) / 8 * 8; }

constexpr unsigned most_parents_at_once = 32;

struct Log {
  char* entries;
  Word capacity;
  Word claimed;  // Bytes. Once this has passed the capacity, the entries end at `filled`.
  Word filled;
  Word handles;
  Parent parents[most_parents_at_once];
};

}  // namespace children
}  // namespace detail
}  // namespace lockstep

#include "shared_memory.hpp"

#include <cstdio>
#include <vector>

#include "../../common/frontend/spaces.hpp"
#include "lifetime.hpp"

namespace lockstep::detail {
namespace {

constexpr size_t margin = simd::shared_margin;
constexpr size_t variables_begin = margin + max_shared_bytes + margin;
// A launch may have a fifth of this. The rest is for alignment, and for what the functions of other files declare.
constexpr size_t variables_end = variables_begin + (size_t{256} << 10);

struct SharedMemory {
  struct Place {
    const SharedVariable* variable;
    char* address;
  };

  alignas(margin) char bytes[variables_end + margin];
  size_t used = variables_begin;
  std::vector<Place> places;

  char* take(size_t count, size_t alignment) {
    const size_t begin = used + (0 - reinterpret_cast<uintptr_t>(bytes + used)) % alignment;
    if (begin > variables_end || count > variables_end - begin) {
      std::fprintf(stderr, "lockstep: kernel '%s': its functions declare more shared memory than a block may have.\n",
                   running_kernel->name);
      abandon_block(cudaErrorLaunchOutOfResources);
    }
    used = begin + count;
    return bytes + begin;
  }
};

LOCKSTEP_PER_WORKER SharedMemory* own_memory = nullptr;

SharedMemory& shared_memory() {
  if (own_memory == nullptr) own_memory = &per_thread<SharedMemory>();
  return *own_memory;
}

}  // namespace

void* dynamic_shared_memory() { return shared_memory().bytes + margin; }

void* find_shared(const SharedVariable& variable) {
  SharedMemory& memory = shared_memory();
  for (const SharedMemory::Place& place : memory.places) {
    if (place.variable == &variable) return place.address;
  }
  memory.places.push_back({&variable, memory.take(variable.bytes, std::max<size_t>(variable.alignment, 64))});
  return memory.places.back().address;
}

void forget_shared_variables() {
  if (own_memory == nullptr) return;
  own_memory->places.clear();
  own_memory->used = variables_begin;
}

void* reserve_shared(size_t bytes) { return shared_memory().take(margin + bytes + margin, margin) + margin; }

bool is_in_shared_memory(const void* pointer) { return shared_offset(pointer) < variables_end; }

size_t shared_offset(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(shared_memory().bytes);
}

void* shared_address(size_t offset) { return shared_memory().bytes + static_cast<uint32_t>(offset); }

}  // namespace lockstep::detail

#include "../../common/runtime/image_memory.hpp"

#include <cstring>

#include "allocations.hpp"
#include "api.hpp"
#include "peers.hpp"
#include "pools.hpp"

namespace lockstep::detail::runtime {

int device_in_use() { return current_device; }

char* allocate_texels(size_t bytes) { return static_cast<char*>(allocate_outside_pools(bytes, MemoryKind::device, 0)); }

void release_texels(char* texels) {
  if (const std::optional<Allocation> found = allocations().find(texels)) synchronize_devices(possible_users(*found));
  allocations().remove(texels);
}

void* publish(const void* description, size_t bytes) { return std::memcpy(operator new(bytes), description, bytes); }

void wait_for_device(int device) { synchronize_devices(only(device)); }

void withdraw(void* published) { operator delete(published); }

Room room_at(const void* pointer, size_t bytes) {
  const std::optional<Allocation> allocation = allocations().find(pointer);
  if (!allocation) return Room::unknown;
  return allocation->has_room(pointer, bytes) ? Room::enough : Room::too_little;
}

}  // namespace lockstep::detail::runtime

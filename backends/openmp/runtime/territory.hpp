// Where the memory that the runtime hands out lies: in a part of the address space that is terabytes from the host's.
//
// So a pointer that was offset from its allocation, even by many times its size, is never taken for a host pointer.
#pragma once

#include <cstddef>

namespace lockstep::detail::runtime {

// Aligned to 16 bytes. `bytes` is not zero. Null if there is no room.
void* allocate_in_territory(size_t bytes);
void free_in_territory(void* pointer, size_t bytes);

// False only if the address cannot have come from allocate_in_territory. Takes no lock.
bool may_be_in_territory(const void* address);

// Then there is no territory: all memory comes from the sanitizer's heap, which knows where each block ends.
bool has_address_sanitizer();

// Keeps AddressSanitizer's watch on a part of a block, if the program has that.
void forbid_margin(const void* begin, size_t bytes);

}  // namespace lockstep::detail::runtime

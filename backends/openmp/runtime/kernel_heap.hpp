// malloc and free in a kernel. The memory is the device's, so a later launch may be given a pointer to it.
#pragma once

#include <cstddef>

extern "C" {

// Aligned to 16 bytes. Null if there is no room.
void* lockstep_malloc(size_t bytes);
// Null, too, if the alignment is no power of two.
void* lockstep_aligned_malloc(size_t bytes, size_t alignment);
// From any thread. A block of the host's malloc goes back there.
void lockstep_free(void* pointer);
}

// What arrays, textures and surfaces need of a backend, which defines these. Each throws if it fails.
#pragma once

#include <cstddef>

namespace lockstep::detail::runtime {

int device_in_use();

// Memory of the device in use. Releasing it waits for the work that may use it. A reset of the device releases it too.
char* allocate_texels(std::size_t bytes);
void release_texels(char* texels);

// A copy of a description that the kernels of the device in use can read.
void* publish(const void* description, std::size_t bytes);
void wait_for_device(int device);
void withdraw(void* published);

// Whether the allocation that a pointer lies in has so many bytes from there on.
enum class Room { unknown, too_little, enough };
Room room_at(const void* pointer, std::size_t bytes);

}  // namespace lockstep::detail::runtime

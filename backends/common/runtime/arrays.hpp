// CUDA arrays: device memory in rows without gaps, with a format and a shape.
#pragma once

#include <cuda_runtime.h>

#include <vector>

#include "../device/image_layout.hpp"
#include "image_memory.hpp"

namespace lockstep::detail::runtime {

// In texels. A line may be as long as a plane is wide.
inline constexpr cudaExtent max_plane{131072, 65536, 0};
inline constexpr cudaExtent max_volume{16384, 16384, 16384};
inline constexpr cudaExtent max_layered{32768, 32768, 2048};
inline constexpr size_t max_mipmap_width = 32768;
inline constexpr size_t max_linear_texels = size_t{1} << 28;

// In bytes.
inline constexpr size_t texture_alignment = 256;
inline constexpr size_t texture_pitch_alignment = 32;
inline constexpr size_t max_texture_pitch = (size_t{1} << 21) - texture_pitch_alignment;

struct Array {
  image::Layout layout;
  cudaChannelFormatDesc format;
  cudaExtent extent;  // As the program gave it, with zero for an axis that it lacks.
  unsigned flags;
  int device = device_in_use();
  bool is_level = false;  // Then its memory is a mipmap's.
};

// The layout of one texel, at no address. Throws for a format that no texel has.
image::Layout layout_of(const cudaChannelFormatDesc& format);

// Whether the format's integers are signed, and whether they are read as fractions in any read mode.
bool is_signed(const cudaChannelFormatDesc& format);
bool is_normalised(const cudaChannelFormatDesc& format);

// Throws for a handle that is not a live array's.
Array find_array(cudaArray_const_t handle);

// From the largest to the smallest. They lie in one allocation.
std::vector<Array> find_levels(cudaMipmappedArray_const_t handle);

// Fills in the limits of textures and surfaces.
void describe_image_limits(cudaDeviceProp& device);

// Leaves their memory for the caller to release.
void destroy_arrays_of(int device);

}  // namespace lockstep::detail::runtime

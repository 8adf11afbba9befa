// For the PTX reader: textures and surfaces. Only a module has these.
#pragma once

#include "../device/sampler.hpp"
#include "library.hpp"

namespace lockstep {
namespace detail {
namespace ptx {

template <class T>
__device__ void put(void* memory, T value) {
  __builtin_memcpy(memory, &value, sizeof value);
}

LOCKSTEP_PTX(void, fetch_texel, void* texel, cudaTextureObject_t texture, int index) {
  put(texel, tex1Dfetch<uint4>(texture, index));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define LOCKSTEP_SAMPLE(geometry, function, ...)                                                                      \
  LOCKSTEP_PTX(void, sample_##geometry, void* texel, bool is_float, cudaTextureObject_t texture, float x,             \
               float y __attribute__((unused)), float z __attribute__((unused)), int layer __attribute__((unused))) { \
    if (is_float) return put(texel, function<float4>(texture, __VA_ARGS__));                                          \
    put(texel, function<uint4>(texture, __VA_ARGS__));                                                                \
  }

// A layer is a slice, so one geometry serves for all.
#define LOCKSTEP_ACCESS(bytes, T)                                                                                 \
  LOCKSTEP_PTX(void, access_surface_##bytes, void* memory, bool loads, cudaSurfaceObject_t surface, int x, int y, \
               int z, cudaSurfaceBoundaryMode mode) {                                                             \
    if (loads) return put(memory, surf3Dread<T>(surface, x, y, z, mode));                                         \
    surf3Dwrite(image::read_as<T>(static_cast<const char*>(memory)), surface, x, y, z, mode);                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

LOCKSTEP_SAMPLE(1d, tex1D, x)
LOCKSTEP_SAMPLE(2d, tex2D, x, y)
LOCKSTEP_SAMPLE(3d, tex3D, x, y, z)
LOCKSTEP_SAMPLE(a1d, tex1DLayered, x, layer)
LOCKSTEP_SAMPLE(a2d, tex2DLayered, x, y, layer)
LOCKSTEP_SAMPLE(cube, texCubemap, x, y, z)
LOCKSTEP_SAMPLE(acube, texCubemapLayered, x, y, z, layer)
LOCKSTEP_ACCESS(1, unsigned char)
LOCKSTEP_ACCESS(2, unsigned short)
LOCKSTEP_ACCESS(4, unsigned)
LOCKSTEP_ACCESS(8, uint2)
LOCKSTEP_ACCESS(16, uint4)

#undef LOCKSTEP_ACCESS
#undef LOCKSTEP_SAMPLE

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep

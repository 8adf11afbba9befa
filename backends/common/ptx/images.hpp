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

LOCKSTEP_PTX(void, gather_texels, void* texel, cudaTextureObject_t texture, float x, float y, int channel) {
  put(texel, image::gather(texture, x, y, channel));
}

// `more` has the mipmap's level, or else the two gradients, each of three floats.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define LOCKSTEP_SAMPLE(name, read, geometry, ...)                                                             \
  LOCKSTEP_PTX(void, name, void* texel, bool is_float, cudaTextureObject_t texture, float x, float y, float z, \
               int layer, const float* more __attribute__((unused))) {                                         \
    const image::Point point = {x, y, z, layer};                                                               \
    put(texel, is_float ? image::read<image::Geometry::geometry, float4>(texture, __VA_ARGS__)                 \
                        : image::read<image::Geometry::geometry, uint4>(texture, __VA_ARGS__));                \
  }
#define LOCKSTEP_SAMPLES(name, geometry)                                                                 \
  LOCKSTEP_SAMPLE(sample_base_##name, sample, geometry, point)                                           \
  LOCKSTEP_SAMPLE(sample_level_##name, sample_at_level, geometry, point, more[0])                        \
  LOCKSTEP_SAMPLE(sample_grad_##name, sample_by_gradients, geometry, point, {more[0], more[1], more[2]}, \
                  {more[3], more[4], more[5]})

// A layer is a slice, so one geometry serves for all.
#define LOCKSTEP_ACCESS(bytes, T)                                                                                 \
  LOCKSTEP_PTX(void, access_surface_##bytes, void* memory, bool loads, cudaSurfaceObject_t surface, int x, int y, \
               int z, cudaSurfaceBoundaryMode mode) {                                                             \
    if (loads) return put(memory, surf3Dread<T>(surface, x, y, z, mode));                                         \
    surf3Dwrite(image::read_as<T>(static_cast<const char*>(memory)), surface, x, y, z, mode);                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

LOCKSTEP_SAMPLES(1d, line)
LOCKSTEP_SAMPLES(2d, plane)
LOCKSTEP_SAMPLES(3d, volume)
LOCKSTEP_SAMPLES(a1d, layered_line)
LOCKSTEP_SAMPLES(a2d, layered_plane)
LOCKSTEP_SAMPLES(cube, cube)
LOCKSTEP_SAMPLES(acube, layered_cube)
LOCKSTEP_ACCESS(1, unsigned char)
LOCKSTEP_ACCESS(2, unsigned short)
LOCKSTEP_ACCESS(4, unsigned)
LOCKSTEP_ACCESS(8, uint2)
LOCKSTEP_ACCESS(16, uint4)

#undef LOCKSTEP_ACCESS
#undef LOCKSTEP_SAMPLES
#undef LOCKSTEP_SAMPLE

}  // namespace ptx
}  // namespace detail
}  // namespace lockstep

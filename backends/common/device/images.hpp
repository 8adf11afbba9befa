// CUDA's texture and surface functions. The includer declares the runtime's types.
#pragma once

#include "bits.hpp"
#include "mipmaps.hpp"
#include "sampler.hpp"
#include "texels.hpp"

namespace lockstep {
namespace detail {
namespace image {

template <class T>
__device__ T texel_as(const Texel& texel) {
  static_assert(Channels<T>::are_valid, "A texel has 1, 2 or 4 channels of float, or of integers of up to 32 bits.");
  using Scalar = typename Channels<T>::Scalar;
  using Wide = std::conditional_t<Channels<T>::is_float, float, unsigned>;
  Scalar channels[Channels<T>::count];
  for (int i = 0; i < Channels<T>::count; ++i) channels[i] = static_cast<Scalar>(bits_as<Wide>(texel.words[i]));
  T value;
  __builtin_memcpy(&value, channels, sizeof value);
  return value;
}

}  // namespace image
}  // namespace detail
}  // namespace lockstep

#define LOCKSTEP_LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists.
// A function that reads either returns the value, or stores it through its first argument.
#define LOCKSTEP_TEXTURE_FUNCTION(name, read, geometry, parameters, ...)                          \
  template <class T>                                                                              \
  __device__ T name(cudaTextureObject_t texture, LOCKSTEP_LIST parameters) {                      \
    namespace image = lockstep::detail::image;                                                    \
    return image::texel_as<T>(image::read<image::Geometry::geometry, T>(texture, __VA_ARGS__));   \
  }                                                                                               \
  template <class T>                                                                              \
  __device__ void name(T* value, cudaTextureObject_t texture, LOCKSTEP_LIST parameters) {         \
    namespace image = lockstep::detail::image;                                                    \
    *value = image::texel_as<T>(image::read<image::Geometry::geometry, T>(texture, __VA_ARGS__)); \
  }

// A mipmap's level is the lowest, or is named, or follows from how far the point moves from one pixel to the next.
#define LOCKSTEP_TEXTURE_FUNCTIONS(name, geometry, Gradient, parameters, ...)                              \
  LOCKSTEP_TEXTURE_FUNCTION(name, sample, geometry, parameters, {__VA_ARGS__})                             \
  LOCKSTEP_TEXTURE_FUNCTION(name##Lod, sample_at_level, geometry, (LOCKSTEP_LIST parameters, float level), \
                            {__VA_ARGS__}, level)                                                          \
  LOCKSTEP_TEXTURE_FUNCTION(name##Grad, sample_by_gradients, geometry,                                     \
                            (LOCKSTEP_LIST parameters, Gradient along_x, Gradient along_y), {__VA_ARGS__}, \
                            image::as_step(along_x), image::as_step(along_y))

#define LOCKSTEP_SURFACE_FUNCTIONS(name, geometry, parameters, coordinates)                       \
  template <class T>                                                                              \
  __device__ T name##read(cudaSurfaceObject_t surface, LOCKSTEP_LIST parameters,                  \
                          cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                  \
    namespace image = lockstep::detail::image;                                                    \
    return image::load<image::Geometry::geometry, T>(surface, LOCKSTEP_LIST coordinates, mode);   \
  }                                                                                               \
  template <class T>                                                                              \
  __device__ void name##read(T* value, cudaSurfaceObject_t surface, LOCKSTEP_LIST parameters,     \
                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {               \
    namespace image = lockstep::detail::image;                                                    \
    *value = image::load<image::Geometry::geometry, T>(surface, LOCKSTEP_LIST coordinates, mode); \
  }                                                                                               \
  template <class T>                                                                              \
  __device__ void name##write(T value, cudaSurfaceObject_t surface, LOCKSTEP_LIST parameters,     \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {              \
    namespace image = lockstep::detail::image;                                                    \
    image::store<image::Geometry::geometry>(value, surface, LOCKSTEP_LIST coordinates, mode);     \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
__device__ T tex1Dfetch(cudaTextureObject_t texture, int index) {
  return lockstep::detail::image::texel_as<T>(lockstep::detail::image::fetch<T>(texture, index));
}
template <class T>
__device__ void tex1Dfetch(T* value, cudaTextureObject_t texture, int index) {
  *value = tex1Dfetch<T>(texture, index);
}

template <class T>
__device__ T tex2Dgather(cudaTextureObject_t texture, float x, float y, int channel = 0) {
  return lockstep::detail::image::texel_as<T>(lockstep::detail::image::gather(texture, x, y, channel));
}
template <class T>
__device__ void tex2Dgather(T* value, cudaTextureObject_t texture, float x, float y, int channel = 0) {
  *value = tex2Dgather<T>(texture, x, y, channel);
}

LOCKSTEP_TEXTURE_FUNCTIONS(tex1D, line, float, (float x), x, 0, 0, 0)
LOCKSTEP_TEXTURE_FUNCTIONS(tex2D, plane, float2, (float x, float y), x, y, 0, 0)
LOCKSTEP_TEXTURE_FUNCTIONS(tex3D, volume, float4, (float x, float y, float z), x, y, z, 0)
LOCKSTEP_TEXTURE_FUNCTIONS(tex1DLayered, layered_line, float, (float x, int layer), x, 0, 0, layer)
LOCKSTEP_TEXTURE_FUNCTIONS(tex2DLayered, layered_plane, float2, (float x, float y, int layer), x, y, 0, layer)
LOCKSTEP_TEXTURE_FUNCTIONS(texCubemap, cube, float4, (float x, float y, float z), x, y, z, 0)
LOCKSTEP_TEXTURE_FUNCTIONS(texCubemapLayered, layered_cube, float4, (float x, float y, float z, int layer), x, y, z,
                           layer)

// To a surface, a cube's faces are layers.
LOCKSTEP_SURFACE_FUNCTIONS(surf1D, line, (int x), (x, 0, 0))
LOCKSTEP_SURFACE_FUNCTIONS(surf2D, plane, (int x, int y), (x, y, 0))
LOCKSTEP_SURFACE_FUNCTIONS(surf3D, volume, (int x, int y, int z), (x, y, z))
LOCKSTEP_SURFACE_FUNCTIONS(surf1DLayered, layered_line, (int x, int layer), (x, 0, layer))
LOCKSTEP_SURFACE_FUNCTIONS(surf2DLayered, layered_plane, (int x, int y, int layer), (x, y, layer))
LOCKSTEP_SURFACE_FUNCTIONS(surfCubemap, layered_plane, (int x, int y, int face), (x, y, face))
LOCKSTEP_SURFACE_FUNCTIONS(surfCubemapLayered, layered_plane, (int x, int y, int face), (x, y, face))

#undef LOCKSTEP_SURFACE_FUNCTIONS
#undef LOCKSTEP_TEXTURE_FUNCTIONS
#undef LOCKSTEP_TEXTURE_FUNCTION
#undef LOCKSTEP_LIST

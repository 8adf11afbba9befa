// The API for making arrays, and for asking about them.
#include "arrays.hpp"

#include <algorithm>

#include "handles.hpp"
#include "immortal.hpp"

namespace lockstep::detail::runtime {
namespace {

Handles<cudaArray_t, Array>& arrays() { return immortal<Handles<cudaArray_t, Array>>(); }

void require_shape(cudaExtent extent, unsigned flags) {
  require(flags < 2 * cudaArrayTextureGather && extent.width != 0);
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  const bool is_cube = (flags & cudaArrayCubemap) != 0;
  if (is_cube) require(extent.width == extent.height && (is_layered ? extent.depth % 6 == 0 : extent.depth == 6));
  require(is_layered ? extent.depth != 0 : extent.height != 0 || extent.depth == 0);
  if ((flags & cudaArrayTextureGather) != 0) require(extent.height != 0 && extent.depth == 0);
  const cudaExtent limit = is_layered || is_cube ? max_layered : extent.depth != 0 ? max_volume : max_plane;
  require(extent.width <= limit.width && extent.height <= limit.height && extent.depth <= limit.depth);
}

cudaArray_t make_array(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
  const auto array = std::make_shared<Array>(Array{layout_of(format), format, extent, flags});
  require_shape(extent, flags);
  image::Layout& layout = array->layout;
  layout.size[0] = static_cast<int>(extent.width);
  layout.size[1] = std::max(static_cast<int>(extent.height), 1);
  layout.size[2] = std::max(static_cast<int>(extent.depth), 1);
  layout.row_bytes = extent.width * layout.texel_bytes();
  layout.slice_bytes = layout.row_bytes * layout.size[1];
  layout.texels = allocate_texels(layout.slice_bytes * layout.size[2]);
  return arrays().add(array);
}

}  // namespace

image::Layout layout_of(const cudaChannelFormatDesc& format) {
  const int bits = format.x;
  const bool is_integer = format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  const bool has_type =
      bits == 8 ? is_integer : (bits == 16 || bits == 32) && (is_integer || format.f == cudaChannelFormatKindFloat);
  const int channels = format.z != 0 ? 4 : format.y != 0 ? 2 : 1;
  const int upper_bits = channels == 4 ? bits : 0;
  require(has_type && format.y == (channels > 1 ? bits : 0) && format.z == upper_bits && format.w == upper_bits,
          cudaErrorInvalidChannelDescriptor);
  return {nullptr, 0, 0, {1, 1, 1}, channels, bits / 8};
}

Array find_array(cudaArray_const_t handle) { return *arrays().find(const_cast<cudaArray_t>(handle)); }

void describe_image_limits(cudaDeviceProp& device) {
  device.textureAlignment = device.surfaceAlignment = texture_alignment;
  device.texturePitchAlignment = texture_pitch_alignment;
  device.maxTexture1DLinear = max_linear_texels;
  device.maxTexture2DLinear[0] = max_plane.width;
  device.maxTexture2DLinear[1] = max_plane.height;
  device.maxTexture2DLinear[2] = max_texture_pitch;

  // Textures and surfaces have the same limits.
  const auto store = [](int* texture, int* surface, std::initializer_list<size_t> limits) {
    for (const size_t limit : limits) *texture++ = *surface++ = static_cast<int>(limit);
  };
  store(&device.maxTexture1D, &device.maxSurface1D, {max_plane.width});
  store(device.maxTexture2D, device.maxSurface2D, {max_plane.width, max_plane.height});
  store(device.maxTexture3D, device.maxSurface3D, {max_volume.width, max_volume.height, max_volume.depth});
  store(device.maxTexture1DLayered, device.maxSurface1DLayered, {max_layered.width, max_layered.depth});
  store(device.maxTexture2DLayered, device.maxSurface2DLayered,
        {max_layered.width, max_layered.height, max_layered.depth});
  store(&device.maxTextureCubemap, &device.maxSurfaceCubemap, {max_layered.width});
  store(device.maxTextureCubemapLayered, device.maxSurfaceCubemapLayered,
        {max_layered.width, max_layered.depth / 6 * 6});
}

void destroy_arrays_of(int device) { arrays().remove_all_of(device); }

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return call([&] {
    output(array) = nullptr;
    *array = make_array(input(format), extent, flags);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return call([&] {
    if (array == nullptr) return;
    release_texels(find_array(array).layout.texels);
    arrays().remove(array);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return call([&] { output(format) = find_array(array).format; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return call([&] {
    const Array found = find_array(array);
    if (format != nullptr) *format = found.format;
    if (extent != nullptr) *extent = found.extent;
    if (flags != nullptr) *flags = found.flags;
  });
}

// The API for making arrays, and for asking about them.
#include "arrays.hpp"

#include <algorithm>
#include <utility>

#include "handles.hpp"
#include "immortal.hpp"

namespace lockstep::detail::runtime {
namespace {

struct Mipmap {
  std::vector<cudaArray_t> levels;
  int device = device_in_use();
};

Handles<cudaMipmappedArray_t, Mipmap>& mipmaps() { return immortal<Handles<cudaMipmappedArray_t, Mipmap>>(); }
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

// At no address yet.
Array describe_array(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
  Array array{layout_of(format), format, extent, flags};
  require_shape(extent, flags);
  image::Layout& layout = array.layout;
  layout.size[0] = static_cast<int>(extent.width);
  layout.size[1] = std::max(static_cast<int>(extent.height), 1);
  layout.size[2] = std::max(static_cast<int>(extent.depth), 1);
  layout.pack_rows();
  return array;
}

// The sampler reads whole words, from the first texel of whichever layer a view begins with.
size_t bytes_of(const Array& array) {
  const size_t bytes = array.layout.slice_bytes * array.layout.size[2] + sizeof(unsigned) - 1;
  return (bytes + texture_alignment - 1) / texture_alignment * texture_alignment;
}

// Gives them one allocation.
std::vector<cudaArray_t> make_arrays(std::vector<Array> described) {
  size_t bytes = 0;
  for (const Array& array : described) bytes += bytes_of(array);
  char* texels = allocate_texels(bytes);
  std::vector<cudaArray_t> handles;
  for (Array& array : described) {
    array.layout.texels = std::exchange(texels, texels + bytes_of(array));
    handles.push_back(arrays().add(std::make_shared<Array>(array)));
  }
  return handles;
}

// Each level is half of the one before, and the last that there can be has one texel in each layer.
std::vector<Array> describe_levels(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned count,
                                   unsigned flags) {
  require(extent.width <= max_mipmap_width && extent.height <= max_mipmap_width);
  const bool is_volume = (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  const auto half_of = [](size_t size) { return size > 1 ? size / 2 : size; };
  std::vector<Array> levels;
  while (true) {
    levels.push_back(describe_array(format, extent, flags));
    levels.back().is_level = true;
    if (levels.size() >= count || std::max({extent.width, extent.height, is_volume ? extent.depth : 0}) == 1)
      return levels;
    extent = {half_of(extent.width), half_of(extent.height), is_volume ? half_of(extent.depth) : extent.depth};
  }
}

}  // namespace

bool is_normalised(const cudaChannelFormatDesc& format) {
  return format.f >= cudaChannelFormatKindUnsignedNormalized8X1 &&
         format.f <= cudaChannelFormatKindSignedNormalized16X4;
}

bool is_signed(const cudaChannelFormatDesc& format) {
  return format.f == cudaChannelFormatKindSigned || format.f >= cudaChannelFormatKindSignedNormalized8X1;
}

image::Layout layout_of(const cudaChannelFormatDesc& format) {
  const int bits = format.x;
  const int channels = format.z != 0 ? 4 : format.y != 0 ? 2 : 1;
  // A normalised kind names its own channels.
  const int rank = (format.f - cudaChannelFormatKindUnsignedNormalized8X1) % 6;
  const bool is_integer = is_normalised(format) ? bits == 8 << rank / 3 && channels == 1 << rank % 3
                                                : is_at_most(format.f, cudaChannelFormatKindUnsigned);
  const bool has_type =
      bits == 8 ? is_integer : (bits == 16 || bits == 32) && (is_integer || format.f == cudaChannelFormatKindFloat);
  const int upper_bits = channels == 4 ? bits : 0;
  require(has_type && format.y == (channels > 1 ? bits : 0) && format.z == upper_bits && format.w == upper_bits,
          cudaErrorInvalidChannelDescriptor);
  return {nullptr, 0, 0, {1, 1, 1}, channels, bits / 8};
}

Array find_array(cudaArray_const_t handle) { return *arrays().find(const_cast<cudaArray_t>(handle)); }

std::vector<Array> find_levels(cudaMipmappedArray_const_t handle) {
  const std::shared_ptr<Mipmap> mipmap = mipmaps().find(const_cast<cudaMipmappedArray_t>(handle));
  std::vector<Array> levels(mipmap->levels.size());
  std::transform(mipmap->levels.begin(), mipmap->levels.end(), levels.begin(), find_array);
  return levels;
}

void describe_image_limits(cudaDeviceProp& device) {
  device.textureAlignment = device.surfaceAlignment = texture_alignment;
  device.texturePitchAlignment = texture_pitch_alignment;
  device.maxTexture1DLinear = max_linear_texels;
  device.maxTexture2DLinear[0] = max_plane.width;
  device.maxTexture2DLinear[1] = max_plane.height;
  device.maxTexture2DLinear[2] = max_texture_pitch;
  device.maxTexture1DMipmap = device.maxTexture2DMipmap[0] = device.maxTexture2DMipmap[1] = max_mipmap_width;
  device.maxTexture2DGather[0] = device.maxTexture2DGather[1] = max_layered.width;
  std::fill_n(device.maxTexture3DAlt, 3, max_volume.width);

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

void destroy_arrays_of(int device) {
  mipmaps().remove_all_of(device);
  arrays().remove_all_of(device);
}

}  // namespace lockstep::detail::runtime

using namespace lockstep::detail::runtime;

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return call([&] {
    output(array) = nullptr;
    *array = make_arrays({describe_array(input(format), extent, flags)})[0];
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return call([&] {
    if (array == nullptr) return;
    const Array found = find_array(array);
    if (found.is_level) return;
    release_texels(found.layout.texels);
    arrays().remove(array);
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
  return call([&] {
    output(mipmap) = nullptr;
    const Mipmap made{make_arrays(describe_levels(input(format), extent, levels, flags))};
    *mipmap = mipmaps().add(std::make_shared<Mipmap>(made));
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
  return call([&] {
    const std::shared_ptr<Mipmap> found = mipmaps().find(const_cast<cudaMipmappedArray_t>(mipmap));
    require(level < found->levels.size());
    output(array) = found->levels[level];
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return call([&] {
    if (mipmap == nullptr) return;
    const std::shared_ptr<Mipmap> found = mipmaps().find(mipmap);
    release_texels(find_array(found->levels[0]).layout.texels);
    mipmaps().remove(mipmap);
    for (cudaArray_t level : found->levels) arrays().remove(level);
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

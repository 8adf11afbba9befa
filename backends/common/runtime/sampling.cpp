#include "sampling.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "arrays.hpp"
#include "calls.hpp"

namespace lockstep::detail::runtime {
namespace {

// Describes the program's own memory as an array would be.
Array over_memory(void* pointer, const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
  image::Layout layout = layout_of(format);
  const size_t row_bytes = width * layout.texel_bytes();
  require(width != 0 && height != 0 && row_bytes <= pitch);
  require(room_at(pointer, (height - 1) * pitch + row_bytes) == Room::enough);
  require(reinterpret_cast<uintptr_t>(pointer) % texture_alignment == 0);
  layout.texels = static_cast<char*>(pointer);
  layout.row_bytes = pitch;
  layout.size[0] = static_cast<int>(width);
  layout.size[1] = static_cast<int>(height);
  return {layout, format, {width, height, 0}, cudaArrayDefault};
}

// CUDA lets linear memory's size pass the end of its allocation. Texels beyond that end read as zero here.
size_t texels_held(const void* first, size_t width, size_t texel_bytes) {
  size_t held = 0;
  for (size_t step = size_t{1} << 31; step > 0; step /= 2) {
    if (held + step <= width && room_at(first, (held + step) * texel_bytes) == Room::enough) held += step;
  }
  return held;
}

std::vector<Array> levels_of(const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray: return {find_array(resource.res.array.array)};
    case cudaResourceTypeLinear: {
      const auto& memory = resource.res.linear;
      const size_t width = memory.sizeInBytes / layout_of(memory.desc).texel_bytes();
      require(width <= max_linear_texels);
      const size_t held = texels_held(memory.devPtr, width, layout_of(memory.desc).texel_bytes());
      return {over_memory(memory.devPtr, memory.desc, held, 1, memory.sizeInBytes)};
    }
    case cudaResourceTypePitch2D: {
      const auto& memory = resource.res.pitch2D;
      require(memory.width <= max_plane.width && memory.height <= max_plane.height);
      require(memory.pitchInBytes <= max_texture_pitch && memory.pitchInBytes % texture_pitch_alignment == 0);
      return {over_memory(memory.devPtr, memory.desc, memory.width, memory.height, memory.pitchInBytes)};
    }
    case cudaResourceTypeMipmappedArray: return find_levels(resource.res.mipmap.mipmap);
  }
  throw Failure{cudaErrorInvalidValue};
}

// Only integers of 8 and 16 bits are ever read as fractions.
void choose_conversion(image::Sampler& sampler, const cudaChannelFormatDesc& format, cudaTextureReadMode mode) {
  require(mode == cudaReadModeElementType || mode == cudaReadModeNormalizedFloat);
  require(mode == cudaReadModeNormalizedFloat || !is_normalised(format), cudaErrorInvalidNormSetting);
  if (format.x == 32) return;
  sampler.is_half = format.f == cudaChannelFormatKindFloat;
  if (sampler.is_half) return;
  if (is_signed(format)) sampler.sign_shift = 32 - format.x;
  if (mode == cudaReadModeNormalizedFloat) {
    sampler.unit = static_cast<float>((1 << (format.x - is_signed(format))) - 1);
  }
}

void choose_addressing(image::Sampler& sampler, const cudaTextureDesc& sampling, bool is_cube, bool has_levels) {
  // A direction becomes normalised coordinates on one of the cube's faces.
  const bool are_fractions = sampling.normalizedCoords != 0 || is_cube;
  for (int axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    require(mode >= cudaAddressModeWrap && mode <= cudaAddressModeBorder);
    const bool repeats = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    sampler.address_modes[axis] = is_cube || (repeats && !are_fractions) ? cudaAddressModeClamp : mode;
    sampler.scales[axis] = are_fractions || has_levels ? static_cast<float>(sampler.layout.size[axis]) : 1;
  }
  std::memcpy(sampler.border, sampling.borderColor, sizeof sampler.border);
}

image::Sampler make_sampler(const Array& array, const cudaTextureDesc& sampling, bool has_levels) {
  const bool is_cube = (array.flags & cudaArrayCubemap) != 0;
  image::Sampler sampler{};
  sampler.layout = array.layout;
  choose_conversion(sampler, array.format, sampling.readMode);
  choose_addressing(sampler, sampling, is_cube, has_levels);

  sampler.is_filtered = sampling.filterMode == cudaFilterModeLinear;
  require(sampler.is_filtered || sampling.filterMode == cudaFilterModePoint);
  const bool gives_floats = array.format.f == cudaChannelFormatKindFloat || sampler.unit != 0;
  require(gives_floats || !sampler.is_filtered, cudaErrorInvalidFilterSetting);
  require(sampling.seamlessCubemap == 0 || is_cube);
  require(sampling.sRGB == 0 && !(sampling.seamlessCubemap != 0 && sampler.is_filtered), cudaErrorNotSupported);
  return sampler;
}

// The formats come in threes, of one, two and four channels.
cudaChannelFormatDesc format_of(cudaResourceViewFormat format) {
  require(format > cudaResViewFormatNone && format <= cudaResViewFormatFloat4);
  const int type = (format - 1) / 3, channels = 1 << (format - 1) % 3;
  const bool is_float = format >= cudaResViewFormatHalf1;
  const int bits = is_float ? (format < cudaResViewFormatFloat1 ? 16 : 32) : 8 << type / 2;
  const cudaChannelFormatKind integer = type % 2 == 0 ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindSigned;
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0,
          is_float ? cudaChannelFormatKindFloat : integer};
}

// As on an H100, the first layer of a cube map counts faces, and the number of layers counts cubes.
void choose_layers(Array& array, unsigned first, unsigned last) {
  if ((array.flags & cudaArrayLayered) == 0) return require(first == 0 && last == 0);
  const size_t faces = (array.flags & cudaArrayCubemap) != 0 ? 6 : 1;
  require(first <= last && first + faces <= array.extent.depth);
  array.layout.texels += first * array.layout.slice_bytes;
  array.layout.size[2] = static_cast<int>(std::min((size_t{last - first} + 1) * faces, array.extent.depth - first));
}

// A view keeps some of the levels and layers, and reads their bits as texels of another format of the same size.
void apply_view(std::vector<Array>& levels, const cudaResourceViewDesc& view) {
  const cudaExtent extent = levels[0].extent;
  require(view.width == extent.width && view.height == extent.height && view.depth == extent.depth);
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.firstMipmapLevel < levels.size());
  require(levels[0].is_level || view.lastMipmapLevel == 0);
  if (view.lastMipmapLevel < levels.size()) levels.erase(levels.begin() + view.lastMipmapLevel + 1, levels.end());
  levels.erase(levels.begin(), levels.begin() + view.firstMipmapLevel);
  for (Array& level : levels) {
    level.format = format_of(view.format);
    const image::Layout texel = layout_of(level.format);
    require(texel.texel_bytes() == level.layout.texel_bytes());
    level.layout.channels = texel.channels;
    level.layout.channel_bytes = texel.channel_bytes;
    choose_layers(level, view.firstLayer, view.lastLayer);
  }
}

int steps_in(float levels, int least, int most) {
  const float kept = std::clamp(levels, static_cast<float>(least), static_cast<float>(most));
  return std::isnan(kept) ? 0 : static_cast<int>(kept * image::level_steps);
}

void choose_levels(image::Texture& texture, const std::vector<Array>& levels, const cudaTextureDesc& sampling) {
  const int last = static_cast<int>(levels.size()) - 1;
  for (int i = 0; i <= last; ++i) texture.offsets[i] = levels[i].layout.texels - levels[0].layout.texels;
  texture.blends_levels = sampling.mipmapFilterMode == cudaFilterModeLinear;
  texture.bias = steps_in(sampling.mipmapLevelBias, -image::max_levels, image::max_levels);
  texture.lowest = steps_in(sampling.minMipmapLevelClamp, 0, last);
  texture.highest = std::max(steps_in(sampling.maxMipmapLevelClamp, 0, last), texture.lowest);
  texture.most_taps = static_cast<int>(std::clamp(sampling.maxAnisotropy, 1u, 16u));

  const int steps = texture.filtered(texture.lowest);
  const bool is_volume = (levels[0].flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  texture.lowest_weight = steps % image::level_steps;
  for (int i = 0; i < 2; ++i) {
    texture.lowest_levels[i] = texture.level(std::min(steps / image::level_steps + i, last), is_volume);
  }
}

}  // namespace

image::Texture describe_texture(const cudaResourceDesc& resource, cudaTextureDesc sampling,
                                const cudaResourceViewDesc* view) {
  // Linear memory is only fetched from by index.
  if (resource.resType == cudaResourceTypeLinear) {
    sampling.filterMode = cudaFilterModePoint;
    for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeBorder;
  }
  std::vector<Array> levels = levels_of(resource);
  const bool has_levels = levels.size() > 1;
  require(!has_levels || is_at_most(sampling.mipmapFilterMode, cudaFilterModeLinear));
  // Only arrays have views.
  if (view != nullptr && resource.resType <= cudaResourceTypeMipmappedArray) apply_view(levels, *view);
  image::Texture texture{};
  texture.base = make_sampler(levels[0], sampling, has_levels);
  choose_levels(texture, levels, sampling);
  return texture;
}

}  // namespace lockstep::detail::runtime

// Textures and surfaces in software. It is all inline, so that the SIMD engine can widen it, and a test of the sampler
// has one answer for the whole warp. No coordinate, however wild, leads outside the texels.
// The includer declares the runtime's types.
#pragma once

#include "../frontend/check.hpp"
#include "bits.hpp"
#include "image_layout.hpp"
#include "texels.hpp"

// ROCm's clang gets __trap from the includer.
#ifndef __HIP__
#include "../frontend/builtins.hpp"
#endif

namespace lockstep {
namespace detail {
namespace image {

template <class Description>
__device__ const Description& described_by(unsigned long long object) {
  return *reinterpret_cast<const Description*>(object);  // NOLINT(performance-no-int-to-ptr)
}

__device__ inline int clamp_index(int index, int size) { return index < 0 ? 0 : index < size ? index : size - 1; }
__device__ inline bool is_within(int index, int size) {
  return static_cast<unsigned>(index) < static_cast<unsigned>(size);
}

template <class T>
__device__ T read_as(const char* address) {
  T value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

__device__ inline unsigned widen_half(unsigned half) {
  const unsigned magnitude = half & 0x7fff;
  unsigned bits = (magnitude << 13) + ((magnitude < 0x7c00 ? 127u - 15 : 255u - 31) << 23);
  if (magnitude < 0x400) bits = bits_as<unsigned>(static_cast<float>(static_cast<int>(magnitude)) / (1 << 24));
  return bits | (half & 0x8000) << 16;
}

// `offset` is the texel's, in bytes.
__device__ inline unsigned read_channel(const Sampler& sampler, size_t offset, int channel) {
  const Layout& layout = sampler.layout;
  if (channel >= layout.channels) return 0;
  // A CPU gathers nothing narrower than a word, so a narrow channel is cut from the aligned word that holds it.
  const size_t start = offset + static_cast<size_t>(channel * layout.channel_bytes);
  const unsigned word = read_as<unsigned>(layout.texels + (start & ~size_t{3}));
  if (layout.channel_bytes == 4) return word;
  const unsigned raw = word >> 8 * (static_cast<unsigned>(start) & 3) & (layout.channel_bytes == 2 ? 0xffff : 0xff);
  if (sampler.is_half) return widen_half(raw);
  const int integer = static_cast<int>(raw << sampler.sign_shift) >> sampler.sign_shift;
  if (sampler.unit == 0) return static_cast<unsigned>(integer);
  const float fraction = static_cast<float>(integer) / sampler.unit;
  return bits_as<unsigned>(fraction < -1 ? -1.0f : fraction);
}

// A coordinate in texels, brought within one period of the texture so that it fits an int. A NaN becomes zero.
__device__ inline float position_on(const Sampler& sampler, int axis, float coordinate) {
  const cudaTextureAddressMode mode = sampler.address_modes[axis];
  if (mode == cudaAddressModeWrap) coordinate -= __builtin_floorf(coordinate);
  if (mode == cudaAddressModeMirror) coordinate -= 2 * __builtin_floorf(coordinate / 2);
  const float position = coordinate * sampler.scales[axis];
  const float end = static_cast<float>(2 * sampler.layout.size[axis] + 1);
  return position > end ? end : position >= -1 ? position : position < -1 ? -1.0f : 0.0f;
}

// Applies the address mode to an index from position_on, or to its neighbour.
__device__ inline size_t index_on(const Sampler& sampler, int axis, int index, bool& is_border) {
  const cudaTextureAddressMode mode = sampler.address_modes[axis];
  const int size = sampler.layout.size[axis];
  if (mode == cudaAddressModeWrap) index += index < 0 ? size : index < size ? 0 : -size;
  if (mode == cudaAddressModeMirror) index = index < size ? index : 2 * size - 1 - index;
  if (mode == cudaAddressModeBorder) is_border |= !is_within(index, size);
  return static_cast<size_t>(clamp_index(index, size));
}

template <int axes>
__device__ size_t offset_of(const Sampler& sampler, int x, int y, int z, bool& is_border) {
  const Layout& layout = sampler.layout;
  size_t offset = index_on(sampler, 0, x, is_border) * static_cast<size_t>(layout.texel_bytes());
  if (axes > 1) offset += index_on(sampler, 1, y, is_border) * layout.row_bytes;
  if (axes > 2) offset += index_on(sampler, 2, z, is_border) * layout.slice_bytes;
  return offset;
}

template <int axes, int channels>
__device__ Texel read_texel(const Sampler& sampler, size_t slice, int x, int y, int z) {
  bool is_border = false;
  const size_t offset = slice + offset_of<axes>(sampler, x, y, z, is_border);
  Texel texel = {};
  for (int i = 0; i < channels; ++i) {
    const unsigned word = read_channel(sampler, offset, i);
    const unsigned border = sampler.border[i];
    texel.words[i] = is_border ? border : word;
  }
  return texel;
}

// The two texels whose centres lie round a position.
struct Neighbours {
  __device__ explicit Neighbours(float position) {
    const float below = __builtin_floorf(position - 0.5f);
    first = static_cast<int>(below);
    // A texture unit keeps eight bits of the fraction.
    second_weight = __builtin_floorf((position - 0.5f - below) * 256 + 0.5f) / 256;
  }
  __device__ float weight(int which) const { return which != 0 ? second_weight : 1 - second_weight; }
  __device__ int first_with_weight() const { return second_weight == 1 ? first + 1 : first; }

  int first;
  float second_weight;
};

template <int axes, int channels>
__device__ Texel blend(const Sampler& sampler, size_t slice, Neighbours x, Neighbours y, Neighbours z) {
  float sums[channels] = {};
  for (int corner = 0; corner < 1 << axes; ++corner) {
    const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
    const float weight = x.weight(i) * (axes > 1 ? y.weight(j) : 1) * (axes > 2 ? z.weight(k) : 1);
    const Texel texel = read_texel<axes, channels>(sampler, slice, x.first + i, y.first + j, z.first + k);
    // An infinity that has no weight must not spoil the sum.
    for (int c = 0; c < channels; ++c) sums[c] += weight * bits_as<float>(weight != 0 ? texel.words[c] : 0u);
  }
  Texel blended = {};
  for (int c = 0; c < channels; ++c) blended.words[c] = bits_as<unsigned>(sums[c]);
  return blended;
}

// Turns a direction into normalised coordinates on the face that it points at, and gives that face.
__device__ inline int project_on_cube(float& x, float& y, float z) {
  const float along_x = __builtin_fabsf(x), along_y = __builtin_fabsf(y), along_z = __builtin_fabsf(z);
  const int axis = along_z >= along_x && along_z >= along_y ? 2 : along_y >= along_x ? 1 : 0;
  const float major = axis == 2 ? z : axis == 1 ? y : x;
  const float across = axis == 2 ? x / major : axis == 1 ? x / along_y : -z / major;
  const float down = axis == 1 ? z / major : -y / __builtin_fabsf(major);
  x = (across + 1) / 2;
  y = (down + 1) / 2;
  return 2 * axis + (major < 0 ? 1 : 0);
}

// A negative layer counts as a very large one.
__device__ inline int clamp_layer(int layer, int count) {
  return is_within(layer, count) ? layer : count > 0 ? count - 1 : 0;
}

template <Geometry geometry, class T>
__device__ Texel sample_level(const Sampler& sampler, Point point) {
  constexpr int axes = Shape<geometry>::axes;
  constexpr int channels = Channels<T>::count;
  const Layout& layout = sampler.layout;
  float x = point.x, y = point.y, z = point.z;
  int layer = point.layer;
  if (Shape<geometry>::is_cube) layer = 6 * clamp_layer(layer, layout.size[2] / 6) + project_on_cube(x, y, z);
  const size_t slice = static_cast<size_t>(clamp_layer(layer, layout.size[2])) * layout.slice_bytes;
  x = position_on(sampler, 0, x);
  y = axes > 1 ? position_on(sampler, 1, y) : 0;
  z = axes > 2 ? position_on(sampler, 2, z) : 0;
  if (Channels<T>::is_float && sampler.is_filtered) {
    Texel texel = blend<axes, channels>(sampler, slice, Neighbours(x), Neighbours(y), Neighbours(z));
    // An H100 samples a line as a plane of one row, at its edge.
    if (geometry == Geometry::line && sampler.address_modes[1] == cudaAddressModeBorder) {
      for (int c = 0; c < channels; ++c)
        texel.words[c] = bits_as<unsigned>((bits_as<float>(texel.words[c]) + bits_as<float>(sampler.border[c])) / 2);
    }
    return texel;
  }
  return read_texel<axes, channels>(sampler, slice, static_cast<int>(__builtin_floorf(x)),
                                    static_cast<int>(__builtin_floorf(y)), static_cast<int>(__builtin_floorf(z)));
}

// The second has the weight of so many steps. An H100 blends levels of integers too.
template <class T>
__device__ Texel blend_levels(const Texel& first, const Texel& second, int steps) {
  using Word = std::conditional_t<std::is_signed<typename Channels<T>::Scalar>::value, int, unsigned>;
  const float weight = static_cast<float>(steps) / level_steps;
  Texel blended = {};
  for (int c = 0; c < Channels<T>::count; ++c) {
    const unsigned a = first.words[c], b = second.words[c];
    const long long from = static_cast<Word>(a), to = static_cast<Word>(b);
    blended.words[c] = Channels<T>::is_float
                           ? bits_as<unsigned>((1 - weight) * bits_as<float>(a) + weight * bits_as<float>(b))
                           : static_cast<unsigned>(from + (to - from) * steps / level_steps);
  }
  return blended;
}

// `level(0)` gives a sampler, and `level(1)` the next, which has the weight of so many steps.
// The loop keeps a kernel from having two copies of the sampling.
template <Geometry geometry, class T, class Level>
__device__ Texel sample_between(Level level, int steps, Point point) {
  Texel texel = {};
#pragma nounroll
  for (int i = 0; i < (steps != 0 ? 2 : 1); ++i) {
    const Texel found = sample_level<geometry, T>(level(i), point);
    texel = i == 0 ? found : blend_levels<T>(texel, found, steps);
  }
  return texel;
}

template <Geometry geometry, class T>
__device__ Texel sample(cudaTextureObject_t object, Point point) {
  LOCKSTEP_IF_CHECKED(const checker::Unwatched unwatched;)
  const Texture& texture = described_by<Texture>(object);
  const auto level = [&](int i) -> const Sampler& { return texture.lowest_levels[i]; };
  return sample_between<geometry, T>(level, texture.lowest_weight, point);
}

// One channel of the four texels that a linear filter would blend, anticlockwise from the one of low x and high y.
__device__ inline Texel gather(cudaTextureObject_t object, float x, float y, int channel) {
  LOCKSTEP_IF_CHECKED(const checker::Unwatched unwatched;)
  const Sampler& sampler = described_by<Texture>(object).base;
  const int left = Neighbours(position_on(sampler, 0, x)).first_with_weight();
  const int top = Neighbours(position_on(sampler, 1, y)).first_with_weight();
  channel &= 3;
  Texel texel = {};
  for (int i = 0; i < 4; ++i) {
    bool is_border = false;
    const size_t offset = offset_of<2>(sampler, left + (i == 1 || i == 2), top + (i < 2), 0, is_border);
    const unsigned word = read_channel(sampler, offset, channel);
    texel.words[i] = is_border ? sampler.border[channel] : word;
  }
  return texel;
}

// Gives zero outside the texture.
template <class T>
__device__ Texel fetch(cudaTextureObject_t texture, int index) {
  LOCKSTEP_IF_CHECKED(const checker::Unwatched unwatched;)
  const Sampler& sampler = described_by<Texture>(texture).base;
  const Layout& layout = sampler.layout;
  Texel texel = {};
  if (!is_within(index, layout.size[0])) return texel;
  const size_t offset = static_cast<size_t>(index) * static_cast<size_t>(layout.texel_bytes());
  for (int i = 0; i < Channels<T>::count; ++i) texel.words[i] = read_channel(sampler, offset, i);
  return texel;
}

// Where a surface has `bytes` bytes at these coordinates. False for an access that is to be ignored.
__device__ inline bool locate(char*& address, cudaSurfaceObject_t surface, int bytes, int x, int y, int z,
                              cudaSurfaceBoundaryMode mode) {
  const Layout& layout = described_by<Layout>(surface);
  const int starts = layout.size[0] * layout.texel_bytes() - bytes + 1;
  if (mode == cudaBoundaryModeClamp) {
    x = clamp_index(x, starts);
    y = clamp_index(y, layout.size[1]);
    z = clamp_index(z, layout.size[2]);
  }
  if (starts <= 0 || !is_within(x, starts) || !is_within(y, layout.size[1]) || !is_within(z, layout.size[2])) {
    if (mode == cudaBoundaryModeTrap) __trap();
    return false;
  }
  address = layout.texels + static_cast<size_t>(z) * layout.slice_bytes + static_cast<size_t>(y) * layout.row_bytes + x;
  return true;
}

template <Geometry, class T>
__device__ T load(cudaSurfaceObject_t surface, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  LOCKSTEP_IF_CHECKED(const checker::Unwatched unwatched;)
  char* address = nullptr;
  return locate(address, surface, sizeof(T), x, y, z, mode) ? read_as<T>(address) : T{};
}

template <Geometry, class T>
__device__ void store(T value, cudaSurfaceObject_t surface, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  LOCKSTEP_IF_CHECKED(const checker::Unwatched unwatched;)
  char* address = nullptr;
  if (locate(address, surface, sizeof(T), x, y, z, mode)) __builtin_memcpy(address, &value, sizeof value);
}

}  // namespace image
}  // namespace detail
}  // namespace lockstep

// What the runtime tells kernels about a texture or a surface. The object that a program holds is the address of one.
// The includer declares the runtime's types.
#pragma once

namespace lockstep {
namespace detail {
namespace image {

// A surface object.
struct Layout {
  char* texels;
  size_t row_bytes, slice_bytes;
  int size[3];  // At least one along each axis. Layers and a cube's faces lie along the last.
  int channels, channel_bytes;

  __host__ __device__ int texel_bytes() const { return channels * channel_bytes; }
  __host__ __device__ void pack_rows() {
    row_bytes = static_cast<size_t>(size[0]) * static_cast<size_t>(texel_bytes());
    slice_bytes = row_bytes * static_cast<size_t>(size[1]);
  }
};

// How to read one level of a texture.
struct Sampler {
  Layout layout;
  cudaTextureAddressMode address_modes[3];
  float scales[3];  // From a coordinate to texels.
  bool is_filtered;
  bool is_half;
  int sign_shift;  // How far a signed channel's top bit lies below a word's, or zero.
  float unit;      // The integer that is read as 1.0, or zero if integers are read as they are.
  unsigned border[4];
};

// A level of detail counts in these steps from one level of a mipmap to the next.
constexpr int level_steps = 256;
constexpr int max_levels = 16;

// A texture object. Any but a mipmap's has one level.
struct Texture {
  // A read that names no level takes the lowest that is allowed, which may lie between these two.
  Sampler lowest_levels[2];
  int lowest_weight;  // That of the second, in steps.

  Sampler base;
  size_t offsets[max_levels];  // From the base's texels to each level's.
  int bias, lowest, highest;   // In steps.
  bool blends_levels;
  int most_taps;  // Of an anisotropic filter.

  // Without blending, the nearest level is taken.
  __host__ __device__ int filtered(int steps) const {
    return blends_levels ? steps : (steps + level_steps / 2) & -level_steps;
  }

  // Only a volume shrinks along its last axis. The coordinates of a texture with several levels are normalised.
  __host__ __device__ Sampler level(int index, bool is_volume) const {
    Sampler sampler = base;
    Layout& layout = sampler.layout;
    for (int axis = 0; axis < (is_volume ? 3 : 2); ++axis) {
      const int size = layout.size[axis] >> index;
      layout.size[axis] = size > 0 ? size : 1;
      if (index > 0) sampler.scales[axis] = static_cast<float>(layout.size[axis]);
    }
    if (index > 0) layout.pack_rows();
    layout.texels += offsets[index];
    return sampler;
  }
};

}  // namespace image
}  // namespace detail
}  // namespace lockstep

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
};

// A texture object.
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

}  // namespace image
}  // namespace detail
}  // namespace lockstep

// CUDA's functions that describe a texel. The includer defines cudaChannelFormatDesc.
#pragma once

#include "../device/texels.hpp"

inline cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

// A type that cannot be a texel, such as double or float3, has no channels.
template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Channels = lockstep::detail::image::Channels<T>;
  if (!Channels::are_valid) return {0, 0, 0, 0, cudaChannelFormatKindNone};
  const int bits = 8 * sizeof(typename Channels::Scalar);
  const cudaChannelFormatKind integer_kind =
      std::is_signed<typename Channels::Scalar>::value ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  return {bits, Channels::count > 1 ? bits : 0, Channels::count > 2 ? bits : 0, Channels::count > 2 ? bits : 0,
          Channels::is_float ? cudaChannelFormatKindFloat : integer_kind};
}

// The kinds of integers that are always read as fractions tell their own channels.
template <cudaChannelFormatKind kind>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  const int index = kind - cudaChannelFormatKindUnsignedNormalized8X1;
  if (index < 0) return {0, 0, 0, 0, cudaChannelFormatKindNone};
  const int bits = index % 6 < 3 ? 8 : 16;
  return {bits, index % 3 > 0 ? bits : 0, index % 3 > 1 ? bits : 0, index % 3 > 1 ? bits : 0, kind};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }

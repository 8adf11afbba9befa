// Reading a mipmap at a level of detail that is given, or that follows from gradients. The way from gradients to a
// level is fitted to what an H100 answered. The includer declares the runtime's types.
#pragma once

#include "sampler.hpp"

namespace lockstep {
namespace detail {
namespace image {

template <Geometry geometry, class T>
__device__ Texel sample_at_steps(const Texture& texture, Point point, int steps) {
  steps += texture.bias;
  steps = texture.filtered(steps < texture.lowest ? texture.lowest : steps < texture.highest ? steps : texture.highest);
  const auto level = [&](int i) { return texture.level(steps / level_steps + i, geometry == Geometry::volume); };
  return sample_between<geometry, T>(level, steps % level_steps, point);
}

template <Geometry geometry, class T>
__device__ Texel sample_at_level(cudaTextureObject_t object, Point point, float level) {
  LOCKSTEP_IF_CHECKED(const checker::Unwatched unwatched;)
  constexpr float far = 128;
  level = level > far ? far : level >= -far ? level : level < -far ? -far : 0.0f;
  return sample_at_steps<geometry, T>(described_by<Texture>(object), point, static_cast<int>(level * level_steps));
}

// How a point differs from the next pixel's.
struct Step {
  float x, y, z;

  __device__ Step plus(Step other, float times) const {
    return {x + times * other.x, y + times * other.y, z + times * other.z};
  }

  // A texture unit takes no root: it adds parts of the shorter sides to the longest.
  __device__ float length() const {
    const float a = __builtin_fabsf(x), b = __builtin_fabsf(y), c = __builtin_fabsf(z);
    const float low = a < b ? a : b, high = a < b ? b : a;
    const float middle = c < low ? low : c < high ? c : high;
    return (c > high ? c : high) + 11.0f / 32 * middle + (c < low ? c : low) / 4;
  }
};

__device__ inline Step as_step(float gradient) { return {gradient, 0, 0}; }
__device__ inline Step as_step(float2 gradient) { return {gradient.x, gradient.y, 0}; }
__device__ inline Step as_step(float4 gradient) { return {gradient.x, gradient.y, gradient.z}; }

// On a cube both ends of the step are projected on the plane of the face that the point lies on.
template <Geometry geometry>
__device__ Step in_texels(const Sampler& sampler, Point point, Step step) {
  if (!Shape<geometry>::is_cube) {
    return {step.x * sampler.scales[0], step.y * sampler.scales[1], step.z * sampler.scales[2]};
  }
  const Step from = {point.x, point.y, point.z}, to = from.plus(step, 1);
  const int axis = project_on_cube(point.x, point.y, point.z) / 2;
  const auto projected = [&](Step direction) {
    const float major = axis == 2 ? direction.z : axis == 1 ? direction.y : direction.x;
    return Step{}.plus(direction, sampler.scales[0] / 2 / major);
  };
  return projected(to).plus(projected(from), -1);
}

// The logarithm to base two of a length in texels, of which eight fractional bits count. A NaN counts as zero.
__device__ inline int steps_for(float length) {
  const int bits = bits_as<int>(length > 0 ? length : 0.0f);
  const int fraction = bits >> 15 & 255;
  const float above_one = fraction == 0 ? 0 : (static_cast<float>(fraction) + 0.5f) / 256;
  // The series of the inverse hyperbolic tangent, so that every device gives the same level.
  const float t = above_one / (above_one + 2), square = t * t;
  const float logarithm = 2.88539008f * t * (1 + square * (1.0f / 3 + square * (1.0f / 5 + square / 7)));
  return ((bits >> 23) - 127) * level_steps + static_cast<int>(__builtin_floorf(logarithm * level_steps + 0.5f));
}

template <Geometry geometry, class T>
__device__ Texel sample_by_gradients(cudaTextureObject_t object, Point point, Step along_x, Step along_y) {
  LOCKSTEP_IF_CHECKED(const checker::Unwatched unwatched;)
  const Texture& texture = described_by<Texture>(object);
  const Step a = in_texels<geometry>(texture.base, point, along_x);
  const Step b = in_texels<geometry>(texture.base, point, along_y);
  const float major = __builtin_fmaxf(a.length(), b.length()), minor = __builtin_fminf(a.length(), b.length());
  const float diagonal = __builtin_fmaxf(a.plus(b, 1).length(), a.plus(b, -1).length());
  float length = __builtin_fmaxf(major, 11.0f / 16 * diagonal);

  // An anisotropic filter takes the mean of several finer samples along the longer step, as OpenGL describes it.
  int taps = 1;
  if (Channels<T>::is_float && texture.most_taps > 1 && major > 1) {
    const float ratio = __builtin_fminf(major / __builtin_fmaxf(minor, 1), static_cast<float>(texture.most_taps));
    taps = static_cast<int>(__builtin_ceilf(ratio));
    length = major / ratio;
  }
  const Step longer = a.length() < b.length() ? along_y : along_x;
  Texel mean = {};
#pragma nounroll
  for (int tap = 0; tap < taps; ++tap) {
    const float shift = (static_cast<float>(tap) + 0.5f) / static_cast<float>(taps) - 0.5f;
    const Step centre = {point.x, point.y, point.z}, at = taps > 1 ? centre.plus(longer, shift) : centre;
    const Texel found = sample_at_steps<geometry, T>(texture, {at.x, at.y, at.z, point.layer}, steps_for(length));
    for (int c = 0; c < Channels<T>::count; ++c) {
      const float share = bits_as<float>(found.words[c]) / static_cast<float>(taps);
      mean.words[c] = taps > 1 ? bits_as<unsigned>(bits_as<float>(mean.words[c]) + share) : found.words[c];
    }
  }
  return mean;
}

}  // namespace image
}  // namespace detail
}  // namespace lockstep

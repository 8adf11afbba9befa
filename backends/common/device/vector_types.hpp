// CUDA's vector types and their make_* functions. The includer defines __host__ and __device__.
//
// They are plain structs with no operators, because CUDA programs define their own.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define LOCKSTEP_VECTOR4(name, Scalar, alignment) \
  struct alignas(alignment) name {                \
    Scalar x, y, z, w;                            \
  };                                              \
  __host__ __device__ inline name make_##name(Scalar x, Scalar y, Scalar z, Scalar w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

// Two and four components are aligned to their whole size, up to 16 bytes; one and three to their scalar.
#define LOCKSTEP_VECTORS(name, Scalar)                                                                  \
  struct name##1 { Scalar x; };                                                                         \
  struct alignas(2 * sizeof(Scalar)) name##2 { Scalar x, y; };                                          \
  struct name##3 { Scalar x, y, z; };                                                                   \
  __host__ __device__ inline name##1 make_##name##1(Scalar x) { return {x}; }                           \
  __host__ __device__ inline name##2 make_##name##2(Scalar x, Scalar y) { return {x, y}; }              \
  __host__ __device__ inline name##3 make_##name##3(Scalar x, Scalar y, Scalar z) { return {x, y, z}; } \
  LOCKSTEP_VECTOR4(name##4, Scalar, sizeof(Scalar) < 4 ? 4 * sizeof(Scalar) : 16)

// CUDA 13 lets a program choose the alignment of the 32-byte vectors.
#define LOCKSTEP_WIDE_VECTORS(name, Scalar) \
  LOCKSTEP_VECTORS(name, Scalar)            \
  LOCKSTEP_VECTOR4(name##4_16a, Scalar, 16) \
  LOCKSTEP_VECTOR4(name##4_32a, Scalar, 32)

#include "vector_types.def"

#undef LOCKSTEP_WIDE_VECTORS
#undef LOCKSTEP_VECTORS
#undef LOCKSTEP_VECTOR4

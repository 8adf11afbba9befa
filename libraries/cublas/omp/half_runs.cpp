// This file is built for the kernels' instruction set, so it shares no inline function with others.
#include "half_runs.hpp"

#ifdef __F16C__
#include <immintrin.h>
#endif

namespace lockstep::detail::cublas {

#ifdef __F16C__
constexpr int64_t lanes = 8;

int64_t widen_halves(const void* from, float* to, int64_t count) {
  for (int64_t i = 0; i < count / lanes; ++i)
    _mm256_storeu_ps(to + i * lanes, _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i*>(from) + i)));
  return count - count % lanes;
}

int64_t narrow_to_halves(const float* from, void* to, int64_t count) {
  // This becomes the one NaN that __float2half gives.
  const __m256 nan = _mm256_castsi256_ps(_mm256_set1_epi32(INT32_MAX));
  for (int64_t i = 0; i < count / lanes; ++i) {
    const __m256 given = _mm256_loadu_ps(from + i * lanes);
    const __m256 values = _mm256_blendv_ps(given, nan, _mm256_cmp_ps(given, given, _CMP_UNORD_Q));
    _mm_storeu_si128(static_cast<__m128i*>(to) + i, _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
  }
  return count - count % lanes;
}
#else
int64_t widen_halves(const void*, float*, int64_t) { return 0; }
int64_t narrow_to_halves(const float*, void*, int64_t) { return 0; }
#endif

}  // namespace lockstep::detail::cublas

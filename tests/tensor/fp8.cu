// <cuda_fp8.h> on both sides: from every half and bfloat16, from the floats and doubles next to those, and back.
#include <cuda_fp8.h>

#include "conversions.hpp"

struct Functions {
  static constexpr unsigned count = 4 << 16, results = 4;

  __host__ __device__ static void run(unsigned index, uint32_t* out) {
    const Operands x(index), y(index * 7 % count);
    for (unsigned i = 0; i < results; ++i) out[i] = 0;
    for (int i = 0; i < 4; ++i) {
      const __nv_saturation_t saturation = i < 2 ? __NV_NOSAT : __NV_SATFINITE;
      const __nv_fp8_interpretation_t kind = i % 2 == 0 ? __NV_E4M3 : __NV_E5M2;
      const cudaRoundMode mode = kind == __NV_E4M3 ? cudaRoundZero : cudaRoundPosInf;
      const auto add = [&](unsigned place, unsigned bits) { out[place] = out[place] * 65599 + bits; };
      add(0, __nv_cvt_float_to_fp8(x.f, saturation, kind));
      add(0, __nv_cvt_halfraw_to_fp8(x.h, saturation, kind));
      add(0, __nv_cvt_bfloat16raw_to_fp8(x.b, saturation, kind));
      add(0, __nv_cvt_float2_to_fp8x2({x.f, y.f}, saturation, kind));
      add(0, __nv_cvt_halfraw2_to_fp8x2({x.h.x, y.h.x}, saturation, kind));
      add(0, __nv_cvt_bfloat16raw2_to_fp8x2({x.b.x, y.b.x}, saturation, kind));
      add(1, __nv_cvt_double_to_fp8(x.d, saturation, kind));
      add(1, __nv_cvt_double2_to_fp8x2({x.d, y.d}, saturation, kind));
      add(2, __nv_cvt_float_to_e8m0(x.f, saturation, mode));
      add(2, __nv_cvt_double_to_e8m0(x.d, saturation, mode));
      add(2, __nv_cvt_bfloat16raw_to_e8m0(x.b, saturation, mode));
      add(2, __nv_cvt_float2_to_e8m0x2({x.f, y.f}, saturation, mode));
      add(2, __nv_cvt_double2_to_e8m0x2({x.d, y.d}, saturation, mode));
      add(2, __nv_cvt_bfloat162raw_to_e8m0x2({x.b.x, y.b.x}, saturation, mode));
      add(3, __nv_cvt_fp8_to_halfraw(x.h.x & 0xff, kind).x);
      add(3, cast_bits<uint32_t>(__nv_cvt_fp8x2_to_halfraw2(x.h.x, kind)));
      add(3, __nv_cvt_e8m0_to_bf16raw(x.h.x & 0xff).x);
      add(3, cast_bits<uint32_t>(__nv_cvt_e8m0x2_to_bf162raw(x.h.x)));
    }
  }
};

int main() {
  print_case<Functions>("functions");
  print_case<Classes<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>>("e4m3");
  print_case<Classes<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>>("e5m2");
  print_case<Classes<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>>("e8m0");
}

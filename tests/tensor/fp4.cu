// <cuda_fp4.h> on both sides: from every half and bfloat16, from the floats and doubles next to those, and back.
#include <cuda_fp4.h>

#include "conversions.hpp"

struct Functions {
  static constexpr unsigned count = 4 << 16, results = 3;

  __host__ __device__ static void run(unsigned index, uint32_t* out) {
    const Operands x(index), y(index * 7 % count);
    for (unsigned i = 0; i < 2; ++i) {
      const cudaRoundMode mode = i == 0 ? cudaRoundNearest : cudaRoundZero;
      const unsigned all[] = {__nv_cvt_float_to_fp4(x.f, __NV_E2M1, mode),
                              __nv_cvt_double_to_fp4(x.d, __NV_E2M1, mode),
                              __nv_cvt_halfraw_to_fp4(x.h, __NV_E2M1, mode),
                              __nv_cvt_bfloat16raw_to_fp4(x.b, __NV_E2M1, mode),
                              __nv_cvt_float2_to_fp4x2({x.f, y.f}, __NV_E2M1, mode),
                              __nv_cvt_double2_to_fp4x2({x.d, y.d}, __NV_E2M1, mode),
                              __nv_cvt_halfraw2_to_fp4x2({x.h.x, y.h.x}, __NV_E2M1, mode),
                              __nv_cvt_bfloat16raw2_to_fp4x2({x.b.x, y.b.x}, __NV_E2M1, mode)};
      out[i] = 0;
      for (const unsigned bits : all) out[i] = out[i] * 65599 + bits;
    }
    out[2] = cast_bits<uint32_t>(__nv_cvt_fp4x2_to_halfraw2(index & 0xff, __NV_E2M1)) * 65599 +
             __nv_cvt_fp4_to_halfraw(index >> 8 & 0xff, __NV_E2M1).x;
  }
};

int main() {
  print_case<Functions>("functions");
  print_case<Classes<__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1, uint8_t, uint16_t>>("e2m1");
}
